// Package aim makes requests that reach the rejections in a webhook's Go source.
//
// The source gives each rejection its routes: the guards on the way to it, and what each asks of
// which field. Suppose that a rejection stands behind these:
//
//	spec.fuel        is set
//	spec.fuel.kind   equals "wood"
//	spec.heat        is above spec.fuel.maxHeat
//
// A plan is that route, with the nodes of a kind for its fields (place). A draft starts from a valid object,
// and is edited to meet each guard in turn (draft, meet, relate, twins), with values that the guard's
// constants suggest (values, scalars).
//
// A route is only a guess, so the first draft may fail. The webhook's counters then show how many of the guards
// it passed. The requests that got furthest are kept, and later drafts start from them, with bolder choices
// for the next guard (progress). A request that arrives beside other faults is mended by failing a guard
// on the routes to those (mend). The plan is done when its rejection alone refuses a request.
//
// If the candidates refuse that request too, a walk goes on from it (walk). It fails each guard in
// turn, and tries each of their bounds and constants, since a candidate may have ported only some.
//
// The same seed and answers give the same requests, so nothing here may depend on the order of a map.
package aim
