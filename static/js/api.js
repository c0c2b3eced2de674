SwaggerUIBundle({
  url: document.getElementById("schema").href,
  dom_id: "#operations",
  deepLinking: true,
  defaultModelsExpandDepth: -1,
  validatorUrl: null, // Its default sends the schema's address to swagger.io.
});
