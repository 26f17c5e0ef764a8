package aim

import (
	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
)

// draft is a request that is being edited.
type draft struct {
	chooser
	knowledge
	plan *plan
	// variant chooses among hosts and samples. It is fixed, so that the old and the new object get the same.
	variant int

	// like is the request that it started from.
	like probe.Probe
	// objects holds one for each side. The old one is nil in a create, and the sibling unless the plan reads one.
	objects [3]jsonval.Map
	change  probe.Change

	// members holds the item or the key that the guards speak of, and firstTwins the item that it was copied from.
	members, firstTwins map[member]jsonval.Step
	// met holds the tests so far, which a later edit of the same field should not undo.
	met []test
}

// newDraft returns one that is the bolder, the more drafts were made in vain.
func newDraft(a *Aimer, p *plan, inVain int) *draft {
	const variants = 8

	c := chooser{random: a.random, drafts: inVain}
	return &draft{
		chooser: c, knowledge: a.knowledge, plan: p, variant: c.index(variants),
		members: map[member]jsonval.Step{}, firstTwins: map[member]jsonval.Step{},
	}
}

// begin takes the objects of a request. A create becomes an update if the plan needs one.
func (d *draft) begin(like probe.Probe) {
	d.like, d.objects[oldObject], d.objects[newObject] = like, like.Old, like.Subject()
	d.change = probe.Change{From: like.Change.From, Notable: true}

	needsOld := d.plan.operation == gosource.Update || d.plan.operation == gosource.Delete ||
		d.plan.reads(func(f field) bool { return f.in == oldObject || d.isStatus(f) })
	if like.Old == nil && (needsOld || (d.isBold() && d.oneIn(4))) {
		d.objects[oldObject] = like.Object
	}

	if d.plan.reads(func(f field) bool { return f.in == sibling }) {
		d.objects[sibling] = jsonval.Set(like.Subject(), jsonval.Keys("metadata", "name"), "sibling")
	}

	d.findMembers()
}

// has reports whether the draft has the object that a field is in.
func (d *draft) has(f field) bool { return d.objects[f.in] != nil }

// isStatus reports whether a field is in a status that only its subresource writes.
func (d *draft) isStatus(f field) bool { return d.plan.kind.Status && f.node.Under("status") }

// request returns the draft as a probe.
func (d *draft) request() probe.Probe {
	old, object := d.objects[oldObject], d.objects[newObject]
	p := d.like.AsUpdate(old, object)
	p.Change = d.change

	switch {
	case old == nil:
	case d.plan.operation == gosource.Delete || d.like.Object == nil:
		p = p.AsDelete(object)
	case d.plan.kind.Status && !jsonval.Equal(old["status"], object["status"]):
		p.Subresource = subresource.Status
	}

	if other := d.objects[sibling]; other != nil {
		isOfOtherKind := func(given jsonval.Map) bool { return given["kind"] != other["kind"] }
		p.Given = append(lists.Filter(p.Given, isOfOtherKind), other)
	}

	// What a guard asks of the old object may be invalid, or have become so.
	p.Legacy = old != nil && (d.like.Legacy || (d.isBold() && d.oneIn(3)))
	return p
}
