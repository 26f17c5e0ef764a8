package rules

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/unhook/unhook/internal/jsonval"
)

// edit is a change to the keywords of one schema.
type edit struct {
	description string
	apply       func(keywords Document)
	// touches screens one value. Nil means that the schema's validator does.
	touches func(v *View, value any) bool
}

func removal(keywords ...string) edit {
	return edit{description: "remove " + keywords[0], apply: func(d Document) {
		for _, keyword := range keywords {
			delete(d, keyword)
		}
	}}
}

func (e edit) where(touches func(*View, any) bool) edit {
	e.touches = touches
	return e
}

// constraintsOf collects the rules of one schema.
type constraintsOf struct {
	*node
	written Document
	rules   []*Rule
}

func (n *node) constraints() []*Rule {
	own := n.props
	own.Properties, own.Items, own.AdditionalProperties, own.XValidations = nil, nil, nil, nil
	c := &constraintsOf{node: n, written: jsonval.Object(jsonval.Encode(own))}
	c.members()
	c.bounds()
	c.lists()
	for _, keyword := range []string{"pattern", "multipleOf", "not"} {
		c.keyword(keyword, removal(keyword))
	}
	if checksFormat(n.props) {
		c.keyword("format", removal("format"))
	}
	for keyword, branches := range map[string]int{"allOf": len(own.AllOf), "anyOf": len(own.AnyOf), "oneOf": len(own.OneOf)} {
		if !own.XIntOrString || keyword == "oneOf" { // there, the others only spell out the type
			c.keyword(keyword, append([]edit{removal(keyword)}, dropEach(keyword, branches, func(i int) string { return "branch " + strconv.Itoa(i+1) })...)...)
		}
	}
	c.keyword("nullable", removal("nullable").where(func(_ *View, value any) bool { return value == nil }))
	for _, keyword := range []string{"x-kubernetes-preserve-unknown-fields", "x-kubernetes-embedded-resource"} {
		c.keyword(keyword, edit{description: "remove " + keyword, touches: func(*View, any) bool { return true }, apply: func(d Document) {
			if delete(d, keyword); d["type"] == nil && !own.XIntOrString {
				d["type"] = "object" // no other schema may go without a type
			}
		}})
	}
	c.defaults()
	return c.rules
}

// keyword adds the rule of a keyword, if the schema has it.
func (c *constraintsOf) keyword(keyword string, edits ...edit) {
	value, present := c.written[keyword]
	if !present {
		return
	}
	text, plain := value.(string)
	if !plain {
		text = string(jsonval.Encode(value))
	}
	c.add(c.rule(Constraint, keyword+": "+text, keyword), edits...)
}

func (c *constraintsOf) add(rule *Rule, edits ...edit) {
	rule.reach = []string{c.at.String()}
	rule.Changes = func() (changes []*Change) {
		for _, e := range edits {
			changes = append(changes, &Change{
				Rule: rule, Description: e.description, Touches: c.screen(e),
				apply: func(d Document) { e.apply(d.get(c.at).(map[string]any)) },
			})
		}
		return changes
	}
	c.rules = append(c.rules, rule)
}

func (c *constraintsOf) screen(e edit) func(*View) bool {
	touches := e.touches
	if touches == nil {
		after := Document(jsonval.Object(jsonval.Encode(c.written)))
		e.apply(after)
		was, is := complaints(c.written), complaints(after)
		touches = func(_ *View, value any) bool { return was(value) != is(value) }
	}
	return func(v *View) bool {
		if v.GVK != c.gvk {
			return false
		}
		return slices.ContainsFunc(append([]map[string]any{v.Object}, v.Sent...), func(object map[string]any) bool {
			return slices.ContainsFunc(c.values(object, nil), func(p pair) bool { return touches(v, p.self) })
		})
	}
}

// complaints returns a function that says what the keywords find wrong with a value.
func complaints(keywords Document) func(value any) string {
	validator := sync.OnceValue(func() validation.SchemaValidator {
		var props apiextensionsv1.JSONSchemaProps
		if json.Unmarshal(jsonval.Encode(keywords), &props) != nil {
			return nil
		}
		converted, err := internal(&props)
		if err != nil {
			return nil
		}
		validator, _, _ := validation.NewSchemaValidator(converted)
		return validator
	})
	return func(value any) string {
		if validator() == nil {
			return "no schema" // the engine will say what is wrong with the change
		}
		var said []string
		for _, err := range validator().Validate(value).Errors {
			said = append(said, err.Error())
		}
		slices.Sort(said)
		return strings.Join(said, "\n")
	}
}

// dropEach takes out one member of a list at a time, unless it is the only one.
func dropEach(keyword string, members int, name func(int) string) (edits []edit) {
	for i := 0; i < members && members > 1; i++ {
		edits = append(edits, edit{description: "drop " + name(i) + " from " + keyword, apply: func(d Document) { d.remove(pointer{keyword}.item(i)) }})
	}
	return edits
}

func (c *constraintsOf) members() {
	for i, name := range c.props.Required {
		rule := c.rule(Constraint, "required", "required", strconv.Itoa(i))
		rule.Path = jsonval.Child(c.path, name)
		c.add(rule, edit{
			description: "make " + name + " optional",
			apply:       func(d Document) { d.remove(pointer{"required"}.item(i)) },
			touches: func(v *View, value any) bool {
				object, ok := value.(map[string]any)
				return ok && object[name] == nil && !v.passed()
			},
		})
	}
	enum := c.props.Enum
	c.keyword("enum", append([]edit{removal("enum")}, dropEach("enum", len(enum), func(i int) string { return "`" + string(enum[i].Raw) + "`" })...)...)
}

func (c *constraintsOf) bounds() {
	for _, keyword := range []string{"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"} {
		number, _ := c.written[keyword].(json.Number)
		bound, err := number.Float64()
		counts := !strings.HasSuffix(keyword, "imum")
		if err != nil || (counts && bound == 0 && strings.HasPrefix(keyword, "min")) {
			continue // absent, or no bound at all
		}
		exclusive := "exclusiveM" + keyword[1:]
		edits := []edit{removal(keyword, exclusive)}
		for _, moved := range []float64{bound + 1, bound - 1} {
			if moved != bound && (!counts || moved >= 0) {
				text := strconv.FormatFloat(moved, 'f', -1, 64)
				edits = append(edits, edit{description: "move " + keyword + " to " + text, apply: func(d Document) { d[keyword] = json.Number(text) }})
			}
		}
		if c.written[exclusive] != nil {
			edits = append(edits, removal(exclusive))
		}
		c.keyword(keyword, edits...)
	}
}

// checksFormat reports whether a format refuses anything that the type and bounds allow.
func checksFormat(props apiextensionsv1.JSONSchemaProps) bool {
	limit, limited := map[string]float64{"integer int32": math.MaxInt32, "number float": math.MaxFloat32}[props.Type+" "+props.Format]
	if limited {
		return props.Minimum == nil || props.Maximum == nil || *props.Minimum < -limit-1 || *props.Maximum > limit
	}
	return props.Type == "string" && props.Format != "password" && strfmt.Default.ContainsName(props.Format)
}

func (c *constraintsOf) lists() {
	const listType, mapKeys = "x-kubernetes-list-type", "x-kubernetes-list-map-keys"
	if kind := c.props.XListType; kind == nil || *kind == "atomic" {
		return
	}
	keys := c.props.XListMapKeys
	repeats := func(keys []string) func(*View, any) bool {
		return func(_ *View, value any) bool {
			items, _ := value.([]any)
			seen := map[string]bool{}
			for _, item := range items {
				seen[identity(item, keys)] = true
			}
			return len(seen) < len(items)
		}
	}
	edits := []edit{removal(listType, mapKeys).where(repeats(keys))}
	for i, e := range dropEach(mapKeys, len(keys), func(i int) string { return "`" + keys[i] + "`" }) {
		edits = append(edits, e.where(repeats(slices.Delete(slices.Clone(keys), i, i+1))))
	}
	c.keyword(listType, edits...)
}

func (c *constraintsOf) defaults() {
	if c.props.Default == nil || c.parent == nil {
		return
	}
	rule := c.rule(Default, fmt.Sprintf("default: %s", jsonval.Canonical(c.props.Default.Raw)), "default")
	rule.reach = []string{c.at.String(), c.parent.at.String()}
	rule.Changes = func() []*Change {
		return []*Change{{
			Rule: rule, Description: "remove default", apply: func(d Document) { d.remove(c.at.to("default")) },
			Touches: func(v *View) bool { return v.GVK == c.gvk && slices.ContainsFunc(v.Sent, c.defaulted) },
			Likely:  func(v *View) bool { return v.Case.Stored != nil },
		}}
	}
	c.rules = append(c.rules, rule)
}

// defaulted reports whether n's default may apply to an object, perhaps within that of a parent.
func (n *node) defaulted(object map[string]any) bool {
	if n.parent == nil {
		return false
	}
	written := n.values(object, nil)
	if n.props.Default != nil && (slices.ContainsFunc(written, func(p pair) bool { return p.self == nil }) || (!n.each && len(written) < len(n.parent.values(object, nil)))) {
		return true
	}
	return n.parent.defaulted(object)
}
