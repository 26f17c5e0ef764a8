// Package cover shows which rules a corpus pins.
//
// Targets that agree on a corpus may still differ on a rule that no case exercises.
// [Run] weakens each CEL rule, schema constraint, default and policy expression in turn,
// as mutation testing does to a program, and [Write] renders what it found:
//
//	covered, err := cover.Run(ctx, suite, inprocess.Engine{}, cover.Options{Min: 100})
//	if err != nil {
//		return err
//	}
//	return cover.Write(os.Stdout, report.Text, covered, report.Options{})
//
// A weakening is one small change to a rule, such as < for <=. It is [Noticed] when a
// case that held now fails, and otherwise it [Survived]. A rule is [Pinned] when some
// weakening is noticed and none survives. A [spec.Waiver] excuses a survivor that no
// input could notice.
//
// # How it works
//
// The plain way is to start the target once for each change, and ask it every case. For
// a few CRDs that is thousands of starts and millions of requests. Run gives the same
// answers in these steps:
//
//  1. Check. The suite runs as it is, and must hold. Its outcomes stand for every
//     target that a change does not touch.
//
//  2. List. The rules are read from the manifests, in groups: a policy, a CRD's
//     keywords, or its CEL rules. A group that several targets take from one file is
//     listed once, since an edit to that file changes them all.
//
//  3. Capture. The target starts once with nothing to validate but its schema. That
//     shows each object as the rules saw it, defaulted and mutated.
//
//  4. Screen. The rule and its change are evaluated on those objects, with the API
//     server's libraries. Where they agree, the case cannot notice, and is never
//     asked. What cannot be worked out, such as an expression that reads the user, rules
//     out no case.
//
//  5. Batch. Changes share a start of the target if none can alter a case that is asked
//     about another, so that a failure has one change to blame. The start leaves out the
//     manifests and expressions that those cases do not need. If the server refuses a
//     batch, each half is tried, until the change at fault is alone.
//
//  6. Ask. Each change's cases go to the engine, the smallest first, until
//     [spec.Suite.Judge] fails one. Most changes need one case. The others get more
//     with each batch, until none is left.
//
// A change to a shared group is first tried in the first target that has it, and the
// others that share it are not compared. If it survives there, it is tried in all of them.
//
// Only the engine's answer is evidence. A mistake in a screen can therefore make a change
// seem to survive. A case that ends in an error, such as a refused old object, is no
// evidence either.
package cover
