SwaggerUIBundle({
  url: document.getElementById("schema").href,
  dom_id: "#operations",
  deepLinking: true,
  defaultModelExpandDepth: 3,
  defaultModelsExpandDepth: -1,
  validatorUrl: null, // Its default sends the schema's address to swagger.io.
});
