import { ts } from '@custom-elements-manifest/analyzer';

const SOURCE = 'src/element/settings.ts';
const OPTIONS = { strict: true, target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.NodeNext, types: [] };

/** The rows of the settings table, as the manifest's members and attributes. */
export function readSettings() {
  const program = ts.createProgram([SOURCE], OPTIONS);
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(SOURCE)));
  const table = checker.getTypeOfSymbol(exported.find(({ name }) => name === 'SETTINGS'));
  const textOf = (symbol) =>
    symbol && checker.typeToString(checker.getTypeOfSymbol(symbol)).replaceAll('"', "'");

  const members = table.getProperties().map((symbol) => {
    const row = checker.getTypeOfSymbol(symbol);
    const [parser] = checker.getTypeOfSymbol(row.getProperty('parse')).getCallSignatures();
    const { name } = symbol;
    return {
      kind: 'field',
      name,
      type: { text: textOf(parser.getParameters()[0]) },
      default: textOf(row.getProperty('default')),
      description: ts.displayPartsToString(symbol.getDocumentationComment(checker)),
      attribute: row.getProperty('attribute') ? undefined : name.replace(/[A-Z]/g, '-$&').toLowerCase(),
      reflects: row.getProperty('reflect') && true,
    };
  });
  const attributes = members
    .filter(({ attribute }) => attribute)
    .map(({ kind: _kind, reflects: _reflects, attribute, name, ...rest }) => ({
      name: attribute,
      fieldName: name,
      ...rest,
    }));
  return { members, attributes };
}
