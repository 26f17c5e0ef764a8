package casefile_test

import (
	"testing"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/source"
)

func TestScalarReadsBack(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"a name", "webhook", "webhook"},
		{"a path", "./cmd/main.go", "./cmd/main.go"},
		{"a flag", "--port=9443", "--port=9443"},
		{"a boolean of YAML 1.1", "Off", `"Off"`},
		{"null", "null", `"null"`},
		{"a number", "1e3", `"1e3"`},
		{"nothing", "", `""`},
		{"two items", "a, b", `"a, b"`},
		{"a line end", "a\n", `"a\n"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := casefile.Scalar(test.text)
			if got != test.want {
				t.Fatalf("got %s, want %s", got, test.want)
			}

			documents, err := source.Parse("list.yaml", []byte("- "+got))
			if err != nil {
				t.Fatal(err)
			}
			read, err := documents[0].JSON()
			if err != nil || !jsonval.Equal(jsonval.ValueOf(read), jsonval.List{test.text}) {
				t.Errorf("%s reads back as %s, %v", got, read, err)
			}
		})
	}
}
