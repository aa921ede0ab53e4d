// Without validatorUrl: null, Swagger UI would send the document's address to an outside service.
window.SwaggerUIBundle({ dom_id: "#api", url: "../openapi.json", validatorUrl: null, deepLinking: true });
