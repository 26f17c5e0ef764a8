package dump_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/unhook/unhook/internal/dump"
)

type kiln struct {
	Name    string
	Unset   int
	Object  json.RawMessage
	Others  []*kiln
	Heat    map[string]int
	private int
}

func (k kiln) String() string { return k.Name }

func (k kiln) Format(state fmt.State, verb rune) { dump.Format(state, verb, k) }

func TestFormat(t *testing.T) {
	value := kiln{
		Name: "north", Object: json.RawMessage(`{"a":1}`), Others: []*kiln{{Name: "south"}, nil},
		Heat: map[string]int{"b": 2, "a": 1}, private: 1,
	}

	for verb, want := range map[string]string{
		"%+v": `{Name:north Object:{"a":1} Others:[{Name:south} nil] Heat:map[a:1 b:2]}`,
		"%v":  "north",
		"%8q": ` "north"`,
	} {
		if got := fmt.Sprintf(verb, value); got != want {
			t.Errorf("%s gives %s, want %s", verb, got, want)
		}
	}
}
