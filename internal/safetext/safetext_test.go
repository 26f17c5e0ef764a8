package safetext_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/unhook/unhook/internal/safetext"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		`café 漢字 👩‍🔧 "a\b" a::b ## c`: `café 漢字 👩‍🔧 "a\b" a::b ## c`,
		"\x1b[2J\u009b\x7f\r\n\t":     `\x1b[2J\u009b\x7f\r\n\t`,
		"a\u202eb\u2066\u2028\ufeff":  `a\u202eb\u2066\u2028\ufeff`,
		"bad \xff, good \ufffd":       "bad \\xff, good \ufffd",
		" \u00a0::error::x":           " \u00a0\\::error::x",
		"a ###[error] ##vso[task]":    `a ###\[error] ##vso\[task]`,
	} {
		if got := safetext.Line(text); got != want || safetext.Line(got) != want {
			t.Errorf("Line(%q) = %s, want %s, and the same again", text, got, want)
		}
	}
}

func TestLinesGuardsEachLine(t *testing.T) {
	if got, want := safetext.Lines("a\r\n\t::b\rc"), "a\n    \\::b\\rc"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSONKeepsTheValue(t *testing.T) {
	want := "é \u202e \u009b \x7f \U000e0041 ###[a] \\##"
	encoded, _ := json.Marshal(want)
	safe := safetext.JSON(encoded)
	var got string
	if err := json.Unmarshal(safe, &got); err != nil || got != want || safetext.Line(string(safe)) != string(safe) {
		t.Errorf("%s reads as %q, %v", safe, got, err)
	}
}

func TestCutKeepsBothEndsAndWholeCharacters(t *testing.T) {
	for limit := 30; limit < 40; limit++ {
		got := safetext.Cut("start"+strings.Repeat("漢", 1000)+"end", limit)
		if !strings.HasPrefix(got, "start") || !strings.HasSuffix(got, "end") || !utf8.ValidString(got) || len(got) > limit+40 {
			t.Errorf("got %q", got)
		}
	}
}
