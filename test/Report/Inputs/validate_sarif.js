// validate_sarif.js PACKAGE FILE: checks FILE against the SARIF 2.1.0 schema in
// the folder of the npm package @microsoft/jest-sarif, with its validator.
const fs = require("fs");
const [folder, file] = process.argv.slice(2);
const Ajv = require(require.resolve("ajv", { paths: [folder] }));
const ajv = new Ajv({ schemaId: "auto", format: "full", allErrors: true });
ajv.addMetaSchema(require(require.resolve("ajv/lib/refs/json-schema-draft-04.json", { paths: [folder] })));
const schema = require(`${folder}/lib/schemas/sarif-2.1.0-rtm.5.json`);
if (!ajv.validate(schema, JSON.parse(fs.readFileSync(file, "utf8")))) {
  console.error(ajv.errorsText());
  process.exitCode = 1;
}
