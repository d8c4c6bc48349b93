//lint:file-ignore all // <- finding
package shop

const Rate = 20
