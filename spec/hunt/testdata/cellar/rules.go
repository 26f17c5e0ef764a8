package main

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

type Cask struct {
	Metadata struct {
		Annotations map[string]string `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Grape  string `json:"grape"`
		Stamp  string `json:"stamp"`
		Rest   string `json:"rest"`
		Litres int    `json:"litres"`
		Wood   *struct {
			Forest string `json:"forest"`
			Toast  int    `json:"toast"`
		} `json:"wood"`
		Taps []Tap `json:"taps"`
	} `json:"spec"`
}

type Tap struct {
	Name string `json:"name"`
	Bore int    `json:"bore"`
}

type User struct {
	Groups []string `json:"groups"`
}

const turnsKey = "cellar.example.com/turns"

var (
	uprooted    = map[string]bool{"clinton": true, "herbemont": true, "jacquez": true, "noah": true, "othello": true}
	excisePrint = regexp.MustCompile(`^duty-[A-F]{3}-\d{4}$`)
)

func validate(cask, old *Cask, user User) error {
	var errs []error
	s := cask.Spec

	if uprooted[s.Grape] {
		errs = append(errs, errors.New("the grape may not be grown"))
	}
	if excisePrint.MatchString(s.Stamp) {
		errs = append(errs, errors.New("the stamp is not ours to print"))
	}
	if turns, has := cask.Metadata.Annotations[turnsKey]; has {
		if _, err := strconv.Atoi(turns); err != nil {
			errs = append(errs, errors.New("the turns cannot be counted"))
		}
	}

	if rest, _ := time.ParseDuration(s.Rest); s.Grape == "rondo" && rest > 9000*time.Hour {
		errs = append(errs, errors.New("this wine does not keep"))
	}
	if slices.Contains(user.Groups, "apprentices") && s.Litres > 900 {
		errs = append(errs, errors.New("an apprentice fills only small casks"))
	}

	// The first of these hides the second, until the cask is made large enough.
	if s.Wood != nil && s.Wood.Forest == "troncais" && s.Litres < 228 {
		errs = append(errs, errors.New("such wood is wasted here"))
	}
	if s.Wood != nil && s.Wood.Forest == "troncais" && s.Wood.Toast == 417 {
		errs = append(errs, errors.New("such wood would burn"))
	}

	errs = append(errs, validateTaps(s.Taps))
	if old != nil && old.Spec.Grape == "savagnin" && s.Litres > old.Spec.Litres {
		errs = append(errs, errors.New("this wine is never topped up"))
	}
	return errors.Join(errs...)
}

func validateTaps(taps []Tap) error {
	seen := map[string]bool{}
	for _, tap := range taps {
		if !isForTasting(tap) {
			continue
		}
		if seen[tap.Name] {
			return errors.New("two taps for tasting have one name")
		}
		seen[tap.Name] = true
	}
	return nil
}

func isForTasting(tap Tap) bool { return strings.HasPrefix(tap.Name, "thief-") && tap.Bore == 13 }
