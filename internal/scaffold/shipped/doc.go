// Package shipped finds what a project installs: its CRDs, its registrations and what runs behind them.
// It changes no file and uses no network.
//
// [Find] takes these steps:
//
//  1. It glances at each YAML and JSON file for the kinds in it, and gives the file a standing. Sources come first;
//     examples, release bundles and fixtures are read only where nothing before them will do.
//  2. It renders each kustomization, chart and folder of plain manifests that has registrations.
//  3. Renderings that share their webhooks are variants of one [Component], and the fullest is chosen.
//  4. A component gets the CRDs that it lacks from the nearest rendering that has them.
//  5. Its candidate is the plainest of the project's own paths and commands that gives the same CRDs
//     and policies, and no registration.
package shipped
