/** `getHTTPStatus` is `get_http_status`, and `listSKUs` is `list_skus`. */
export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s(?![a-z]))[a-z])/g, '_').toLowerCase();
}
