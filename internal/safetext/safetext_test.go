package safetext_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/unhook/unhook/internal/safetext"
)

func TestLine(t *testing.T) {
	const harmless = "café 漢字 👩\u200d🔧 \"a\\b\" a::b ## c"

	for _, test := range []struct{ name, text, want string }{
		{"text that shows as itself", harmless, harmless},
		{"control characters", "\x1b[2J\u009b\x7f\r\n\t", `\x1b[2J\u009b\x7f\r\n\t`},
		{"invisible characters", "a\u202eb\u2066\u2028\ufeff", `a\u202eb\u2066\u2028\ufeff`},
		{"a byte that is not UTF-8", "bad \xff, good \ufffd", "bad \\xff, good \ufffd"},
		{"a command at the start of a line", " \u00a0::error::x", " \u00a0\\::error::x"},
		{"commands within a line", "a ###[error] ##vso[task]", `a ###\[error] ##vso\[task]`},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := safetext.Line(test.text); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
			if again := safetext.Line(test.want); again != test.want {
				t.Errorf("a second pass gives %s", again)
			}
		})
	}
}

func TestLinesGuardsEachLine(t *testing.T) {
	if got, want := safetext.Lines("a\r\n\t::b\rc"), "a\n    \\::b\\rc"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSONKeepsTheValue(t *testing.T) {
	const want = "é \u202e \u009b \x7f \U000e0041 ###[a] \\##"
	encoded, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}

	safe := safetext.JSON(encoded)

	var got string
	if err := json.Unmarshal(safe, &got); err != nil || got != want {
		t.Errorf("%s reads as %q, %v", safe, got, err)
	}
	if safetext.Line(string(safe)) != string(safe) {
		t.Errorf("%q is not safe to print", safe)
	}
}

func TestCutKeepsBothEndsAndWholeCharacters(t *testing.T) {
	for limit := 30; limit < 40; limit++ {
		got := safetext.Cut("start"+strings.Repeat("漢", 1000)+"end", limit)

		keepsEnds := strings.HasPrefix(got, "start") && strings.HasSuffix(got, "end")
		if !keepsEnds || !utf8.ValidString(got) || len(got) > limit+40 {
			t.Errorf("with a limit of %d, got %q", limit, got)
		}
	}
}
