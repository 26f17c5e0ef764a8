// Package format declares suites and case files as they are written, and decodes them strictly.
//
// One declaration drives both [Decode] and the JSON Schemas for editors, so that the two cannot disagree:
//
//	key:"name"          the key's name; a field without one is no key
//	required:"true"     the key must be written
//	schema:"required"   the same for editors alone, where the loader has its own message
//	enum:"a,b"          the values that it may have
//	type:"object,array" the JSON types that editors allow in a source.Node, which takes any value
//
// A key's comment is for users: editors show it, and so does the message for a key that is missing.
// After changing a key or its comment, run go run ./hack/genschemas.
//
// A field named At gets the node of the struct itself, to place the mistakes that the loader finds later.
package format
