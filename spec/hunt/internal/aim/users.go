package aim

import (
	"slices"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/spec"
)

// nobody is a user whom no rule names.
var nobody = spec.User{Name: "nobody"}

// usersOf returns the users that a route's guards name: those whom the rule is meant for, and those whom it spares.
func usersOf(route gosource.Route) (meant, spared []spec.User) {
	for _, g := range route.Guards {
		for _, t := range g.Tests {
			if t.Want == gosource.Unequal || t.Want == gosource.Mismatch {
				spared = append(spared, usersIn(t)...)
			} else {
				meant = append(meant, usersIn(t)...)
			}
		}
	}

	// The user who sends a request by default may be among the spared.
	if len(meant) == 0 && len(spared) > 0 {
		meant = []spec.User{nobody}
	}
	return meant, spared
}

func usersIn(t gosource.Test) []spec.User {
	var users []spec.User
	for _, constant := range t.Strings {
		if t.Want == gosource.Match || t.Want == gosource.Mismatch {
			constant = containing(constant, "")[0]
		}

		switch {
		case !t.Request || constant == "":
		case t.Path == "userInfo.username":
			users = append(users, spec.User{Name: constant})
		case t.Path == "userInfo.groups[*]":
			users = append(users, spec.User{Name: nobody.Name, Groups: []string{constant}})
		}
	}
	return users
}

// stepsToUsers send the request as each user that the guards name, and as one that they do not.
func stepsToUsers(p *plan) []step {
	if len(p.meant) == 0 {
		return nil
	}

	var steps []step
	for _, user := range slices.Concat(p.spared, p.meant, []spec.User{nobody}) {
		steps = append(steps, func(d *draft) { d.like.User = &user })
	}
	return steps
}
