package format

import (
	_ "embed"
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"strings"
	"sync"
)

// Key is what the tags and the comment of a field say.
type Key struct {
	Name  string
	Field reflect.StructField
	// Required holds for the decoder and for editors, and RequiredInSchema for editors.
	Required, RequiredInSchema bool
	// Enum and Types are empty where any will do.
	Enum, Types []string

	owner reflect.Type
}

// keysByType spares reading the tags again for each of thousands of cases.
var keysByType sync.Map

// KeysOf returns the keys of one of this package's structs, in order. The caller must not change them.
func KeysOf(owner reflect.Type) []Key {
	if keys, known := keysByType.Load(owner); known {
		return keys.([]Key)
	}

	var keys []Key
	for field := range owner.Fields() {
		if tag := field.Tag; tag.Get("key") != "" {
			keys = append(keys, Key{
				Name:             tag.Get("key"),
				Field:            field,
				Required:         tag.Get("required") != "",
				RequiredInSchema: tag.Get("required") != "" || tag.Get("schema") == "required",
				Enum:             splitAtCommas(tag.Get("enum")),
				Types:            splitAtCommas(tag.Get("type")),
				owner:            owner,
			})
		}
	}

	keysByType.Store(owner, keys)
	return keys
}

func splitAtCommas(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

// Description returns the key's comment, on one line.
func (k Key) Description() string { return comments()[k.owner.Name()+"."+k.Field.Name] }

var (
	//go:embed suite.go
	suiteSource string
	//go:embed cases.go
	casesSource string
)

// comments holds the comment of each field, by a name such as Case.Note. Reflection cannot
// see comments, and a tag cannot be wrapped, so they are read from the declarations' source.
var comments = sync.OnceValue(func() map[string]string {
	found := map[string]string{}

	for _, text := range []string{suiteSource, casesSource} {
		file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments) // it was compiled

		owner := ""
		for node := range ast.Preorder(file) {
			if declared, ok := node.(*ast.TypeSpec); ok {
				owner = declared.Name.Name
			}
			if field, ok := node.(*ast.Field); ok && field.Doc != nil {
				found[owner+"."+field.Names[0].Name] = strings.Join(strings.Fields(field.Doc.Text()), " ")
			}
		}
	}

	return found
})
