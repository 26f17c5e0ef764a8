package gosource

// Route is one way from a hook to a rejection. It is a guess at what a request needs, and only steers a hunt.
type Route struct {
	// Kind is the name of the object's Go type. If it is empty, the paths may lack their start.
	Kind string
	// Operation is the only one that takes this way. It is empty if both a create and an update may.
	Operation Operation
	// Guards are the conditions on the way, in the order in which they run.
	Guards []Guard
}

// Operation is what a request does, as an AdmissionReview spells it.
type Operation string

// The operations.
const (
	Create Operation = "CREATE"
	Update Operation = "UPDATE"
	Delete Operation = "DELETE"
)

// Guard is a condition that a request must pass. `a && b` is two guards, and `a || b` is one with two tests.
type Guard struct {
	// Tests are what the condition reads, through any helpers. Meeting one may be enough, or it may take several.
	Tests []Test
	// Block is the index, in the catalog, of a block that runs only once the guard is passed, or NoBlock.
	Block int
}

// NoBlock is that of a guard whose passing no counter shows.
const NoBlock = -1

// Field is a part of the request's object.
type Field struct {
	// Path is such as spec.taints[*].key. It has [*] for a list's items and for a map's values, and
	// ends in [key] for a map's keys.
	Path string
	// Keys are the constants under which the last map on the path is looked up, if it is.
	Keys []string
	// Old says that it is read in the old object.
	Old bool
	// Sibling says that it is read in an object that the webhook gets from the cluster. Only a test's Other is.
	Sibling bool
	// Request says that it is no part of the object but of the request around it, such as userInfo.groups[*].
	Request bool
}

// Test is what a guard asks of one field.
type Test struct {
	Field
	Want Want

	// Strings and Numbers are the constants that the field is held against. Patterns are regular expressions.
	// A bound that is a duration or a quantity is a string, such as "1m0s" or "1Gi".
	// An optional boolean that must be there and false is Equal to the string "false".
	Strings  []string
	Numbers  []int64
	Patterns []string
	// OfLength says that Want and Numbers are about the field's length.
	OfLength bool
	// Other is the field that it is held against, if any. It is the same field in another item for a
	// test of duplicates, and in the old object for a test of change.
	Other *Field
	// Forms are what is made of Other before it is compared, such as "%s-backup".
	Forms []string
	// Calls name the functions that the value goes through on its way to the condition, such as ParseDuration.
	Calls []string
}

// Want is how a field must be, to lead towards the rejection.
type Want string

// The wants. Those from Equal to Match are relative to the test's constants, or to its other field.
const (
	// Unknown says only that the field is read.
	Unknown Want = ""
	// Set is anything but nil, empty, zero or false, and Unset is those.
	Set   Want = "set"
	Unset Want = "unset"

	Equal   Want = "equal"
	Unequal Want = "unequal"
	// Above and Below may include the bound.
	Above Want = "above"
	Below Want = "below"
	// Match is to start with, end with or contain one of the strings, or to match one of the patterns.
	Match    Want = "match"
	Mismatch Want = "mismatch"

	// Valid is what the calls take without an error, and Invalid what they do not.
	Valid   Want = "valid"
	Invalid Want = "invalid"
)
