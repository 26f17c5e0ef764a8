package samples

import (
	"cmp"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
)

// Plainest returns the sample that a webhook is likeliest to accept. There must be one.
//
// Of those with a spec and the best origin, it is the most typical: it has the fields that most of them have, and
// so is whole, and few that most of them lack, and so needs no feature turned on.
func Plainest(samples []Sample) Sample {
	if whole := lists.Filter(samples, hasSpec); whole != nil {
		samples = whole
	}

	best := slices.MinFunc(samples, func(a, b Sample) int { return cmp.Compare(a.Origin, b.Origin) }).Origin
	samples = lists.Filter(samples, func(sample Sample) bool { return sample.Origin == best })

	fields := lists.Map(samples, func(sample Sample) []string { return fieldsOf("", jsonval.ValueOf(sample.JSON)) })
	uses := map[string]int{}
	for _, field := range slices.Concat(fields...) {
		uses[field]++
	}

	// Each field scores the samples that have it, less those that lack it.
	scores := lists.Map(fields, func(own []string) int {
		score := 0
		for _, field := range own {
			score += 2*uses[field] - len(samples)
		}
		return score
	})
	return samples[slices.Index(scores, slices.Max(scores))]
}

func hasSpec(sample Sample) bool {
	return !jsonval.Empty(jsonval.Get(jsonval.ValueOf(sample.JSON), jsonval.Keys("spec")))
}

// fieldsOf returns each field beneath a value once. The items of a list count as one.
func fieldsOf(parent string, value jsonval.Value) []string {
	var fields []string
	switch value := value.(type) {
	case jsonval.Map:
		for key, member := range value {
			field := jsonval.Child(parent, key)
			fields = append(append(fields, field), fieldsOf(field, member)...)
		}
	case jsonval.List:
		for _, item := range value {
			fields = append(fields, fieldsOf(parent, item)...)
		}
	}
	return lists.Distinct(fields)
}
