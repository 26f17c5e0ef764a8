package generate

import (
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// separators part a value such as registry.example.com/team/app:1 or alice@example.com.
const separators = "/:@.-"

// builtValues returns strings of which a parameter's word is only a part. A parameter
// often lists what a value must start or end with, such as registries or domains.
func (g *Generator) builtValues(n *shape.Node) jsonval.List {
	const maxWords = 16

	if n.Type != shape.String {
		return nil
	}
	sample, _ := n.Sample(0, 0).(string)

	// Words that look like a domain or a path come first.
	words := lists.Filter(g.lookupWords(n), func(word string) bool {
		return word != "" && !strings.ContainsAny(word, " ,;\n")
	})
	compound := lists.Filter(words, func(word string) bool { return strings.ContainsAny(word, separators) })
	words = lists.First(lists.Distinct(append(compound, words...)), maxWords)

	byWord := lists.Map(words, func(word string) []string {
		return lists.Interleave(inPlaceOfParts(sample, word), joinedWith(word, words))
	})
	return lists.Filter(jsonval.Values(lists.Distinct(lists.Interleave(byWord...))), n.Takes)
}

// inPlaceOfParts puts a word in place of what a sample has before a separator, and of what it has after one.
// Each comes with a near miss, which a rule that looks only for a prefix or a suffix lets pass.
func inPlaceOfParts(sample, word string) []string {
	word = strings.Trim(word, separators+"*")

	var built []string
	for _, separator := range strings.Split(separators, "") {
		if before, after, found := strings.Cut(sample, separator); found {
			built = append(built,
				word+separator+after, word+".a"+separator+after, before+separator+word, before+separator+"a"+word)
		}
	}
	return built
}

// joinedWith returns a word with something before or after it, and then joined to the others.
func joinedWith(word string, others []string) []string {
	const maxOthers = 3

	bare := strings.Trim(word, separators+"*")
	built := []string{
		bare + "/a", "a." + bare, bare + "a", "a" + bare, bare + "-a", bare + ".a/a", "a/" + bare, "a@" + bare,
	}

	others = lists.Filter(others, func(other string) bool { return other != word })
	for _, other := range lists.First(others, maxOthers) {
		built = append(built, bare+"/"+other, bare+":"+other, bare+"-"+other)
	}
	return built
}
