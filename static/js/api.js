SwaggerUIBundle({
  url: document.getElementById("schema").href,
  dom_id: "#operations",
  deepLinking: false, // It puts a link inside every button.
  defaultModelExpandDepth: 3,
  defaultModelsExpandDepth: -1,
  syntaxHighlight: false, // Its colours are too faint.
  validatorUrl: null, // Its default sends the schema's address to swagger.io.
});

// Swagger UI leaves its fields without names, and its examples out of the keyboard's reach.
const operations = document.getElementById("operations");
new MutationObserver(() => {
  for (const example of operations.querySelectorAll("pre:not([tabindex])")) example.tabIndex = 0;
  for (const field of operations.querySelectorAll(".opblock :is(input, select, textarea):not([aria-label])")) {
    const name = field.closest("tr")?.querySelector(".parameter__name")?.firstChild.textContent;
    field.setAttribute("aria-label", name ?? "Request body");
  }
}).observe(operations, { childList: true, subtree: true });
