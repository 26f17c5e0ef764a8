// Package source reads the YAML and JSON files that people write, as kubectl would, and keeps the line of
// everything, so that a mistake can be placed.
//
// Input goes through three steps, and each is taken in one place:
//
//   - Bytes become UTF-8 text, by their byte-order mark if they have one. [Open] and [ReadFile] stop there, for
//     files such as recordings and certificates.
//   - Text is JSON if package encoding/json reads it as maps and lists, and YAML otherwise, whatever the file's name.
//   - Each document becomes a [Node], which resolves aliases and merge keys, and whose [Node.JSON] is what kubectl
//     would send.
//
// [Parse] and [Files.Read] take a file whole, within the limits below. [Stream] takes an export of any size, a
// part at a time.
//
// Every mistake is an [Error] with a [Position]. Readers go on after one where they can, and [Sorted] puts all
// that they found in order.
package source
