// Package scan lists the rejections in a webhook's Go source.
//
// An error counts by where it goes, and not by its name. The scan starts from the program's
// answers, follows each value back to where it was made, and lists those places:
//
//	func (v validator) ValidateCreate(_ context.Context, kiln *Kiln) (admission.Warnings, error) {
//		if kiln.Heat > 1300 {
//			return nil, errors.New("too hot")             // a rejection
//		}
//		if kiln.Heat < 0 {
//			return nil, invalid("heat", "is negative")    // a rejection, and the helper's inside is none
//		}
//		if _, err := time.ParseDuration(kiln.Soak); err != nil {
//			return nil, err                               // a rejection: the rule must be ported
//		}
//		if err := validateFuel(kiln); err != nil {
//			return nil, fmt.Errorf("fuel: %w", err)       // none: it hands on those in validateFuel
//		}
//		log.Print(errors.New("only logged"))              // none
//		return nil, library.Validate(kiln)                // a handoff
//	}
//
// # Stages
//
// Each stage is a type that embeds the one before it.
//
//	program    the parsed packages in SSA form, and the libraries' types    list, pattern, load
//	graph      what main can get to, and what calls what                    graph, calls, decode
//	admission  the hooks, the responses that refuse, and what they reach    admission, hook, denial, raw,
//	                                                                        retold, mutating
//	flow       the sites that the answers come from, and the catalog        flow, catalog, entry, handoff, branch
//
// Package routes then says what a request needs to get to each site (route, initial). That only steers a hunt.
//
// # Sites
//
// A walk follows one value back to its origins, through calls, variables, fields and
// collections (walk, result, memory, record, made, origins). It stops at a maker: an expression
// that makes an error, or a text that may be a reason (maker, field, literal). A speller
// works out the maker's text: constant pieces, with holes between (text, spell, format).
//
// A site is a maker at its place. If the maker is in a helper, its sites are the helper's
// calls (site, helper). The walk then goes on from each hole. A site that runs only
// because of what is in its holes passes that on, and is not listed (explain, condition, guard).
//
// # Limits
//
// The scan is neither sound nor complete, and leans towards listing. A field of one of the
// program's structs holds whatever is put in that field of any. Reflection is not followed,
// but for JSON's unmarshalers, nor are contexts or knative's constructors for ConfigMaps. An HTTP error
// or a panic that nothing recovers is a failed call and no rejection. A denial that no listed rejection
// explains is noticed at run time, by [gosource.Catalog.Trace].
package scan
