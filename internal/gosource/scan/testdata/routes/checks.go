package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/unhook/unhook/internal/gosource/scan/testdata/routes/words"
)

type faults []error

func (v *validator) settings(kiln *Kiln) error {
	if kiln.Spec.Heat > v.maxHeat {
		// needs Kiln: spec.heat above 1300
		return errors.New("too hot")
	}
	return nil
}

func fields(kiln *Kiln) error {
	var errs faults
	if len(kiln.GetName()) > 40 {
		// needs Kiln: len metadata.name above 40
		errs = append(errs, errors.New("a long name"))
	}
	if string(kiln.Spec.Fuel) == "coal" || kiln.Namespace == "attic" {
		// needs Kiln: spec.fuel equal "coal" | metadata.namespace equal "attic"
		errs = append(errs, errors.New("too smoky"))
	}
	if kiln.Spec.Vented != nil && !*kiln.Spec.Vented {
		// needs Kiln: spec.vented equal "false"
		errs = append(errs, errors.New("no vent"))
	}
	if ptr.Deref(kiln.Spec.Vented, false) && kiln.Spec.Limits.Memory().Cmp(resource.MustParse("1Gi")) > 0 {
		// needs Kiln: spec.vented set; spec.limits[*]{memory} above "1Gi"
		errs = append(errs, errors.New("too much memory"))
	}
	for key, value := range kiln.Spec.Tags {
		if strings.HasSuffix(key, "/id") && value == "" {
			// needs Kiln: spec.tags set; spec.tags[key] match "/id" via HasSuffix; spec.tags[*] unset
			errs = append(errs, errors.New("an empty id"))
		}
	}
	if kiln.Spec.Firing == (Firing{}) || 10 >= kiln.Spec.Heat%100 {
		// needs Kiln: spec unset | spec.heat below 10 100
		errs = append(errs, errors.New("no firing"))
	}
	return errors.Join(errs...)
}

func polarity(kiln *Kiln) error {
	switch kiln.Spec.Fuel {
	case "gas", "oil":
		return nil
	case "wood":
		// needs Kiln: spec.fuel equal "wood"
		return errors.New("no wood")
	default:
		// needs Kiln: spec.fuel unequal "gas" "oil" "wood"
		return errors.New("an unknown fuel")
	}
}

func (b *Burner) jets() int32 {
	if b.Jets == nil {
		return 1
	}
	return *b.Jets
}

func (b *Burner) isLarge() bool { return b != nil && b.jets() > 8 }

func checkBurner(burner *Burner) error {
	if burner.isLarge() {
		// needs Kiln: spec.burner set; spec.burner.jets set; spec.burner.jets above 8
		// needs Kiln: spec.pilot set; spec.pilot.jets set; spec.pilot.jets above 8
		return errors.New("too many jets")
	}
	return nil
}

func helpers(kiln *Kiln) error {
	var errs faults
	require := func(ok bool, reason string) {
		if !ok {
			errs = append(errs, errors.New(reason))
		}
	}

	// needs Kiln: spec.cone unset
	require(kiln.Spec.Cone != "", "it has no cone")
	return errors.Join(append(errs, checkBurner(kiln.Spec.Burner), checkBurner(kiln.Spec.Pilot))...)
}

var fuels = sets.New[Fuel]("gas", "oil")

func tables(kiln *Kiln) error {
	var errs faults
	for i := range kiln.Spec.Shelves {
		if words.IsReserved(kiln.Spec.Shelves[i].Name) {
			// needs Kiln: spec.shelves set
			//   and spec.shelves[*].name equal "floor" | spec.shelves[*].name match "sys-" "kiln-" via ToLower,HasPrefix
			errs = append(errs, errors.New("a reserved shelf"))
		}
	}
	if !words.Glazes[kiln.Labels["glaze"]] {
		// needs Kiln: metadata.labels[*]{glaze} unequal "celadon" "shino"
		errs = append(errs, errors.New("an unknown glaze"))
	}
	if !fuels.Has(kiln.Spec.Fuel) && !words.IsAlias(string(kiln.Spec.Fuel)) {
		// needs Kiln: spec.fuel unequal "gas" "oil" "lpg"
		errs = append(errs, errors.New("no such fuel"))
	}
	if !words.Cone.MatchString(kiln.Spec.Cone) {
		// needs Kiln: spec.cone mismatch /^0?[0-9]+$/
		errs = append(errs, errors.New("a bad cone"))
	}
	for _, key := range []string{"owner", "site"} {
		if _, ok := kiln.Spec.Tags[key]; ok {
			// needs Kiln: spec.tags[*]{owner,site} set
			errs = append(errs, errors.New("a tag that is ours"))
		}
	}
	return errors.Join(errs...)
}

func parsers(kiln *Kiln) error {
	var errs faults
	for _, problem := range validation.IsDNS1123Label(kiln.Name) {
		// needs Kiln: metadata.name invalid via IsDNS1123Label
		errs = append(errs, fmt.Errorf("the name is odd: %s", problem))
	}
	if n, err := strconv.Atoi(kiln.Spec.Cone); err == nil && n > 12 {
		// needs Kiln: spec.cone valid via Atoi; spec.cone above 12 via Atoi
		errs = append(errs, errors.New("a high cone"))
	}
	if soak, ok := kiln.Annotations[words.Soak]; ok {
		if _, err := time.ParseDuration(soak); err != nil {
			// needs Kiln: metadata.annotations[*]{kilns.example.com/soak} set
			//   and metadata.annotations[*]{kilns.example.com/soak} invalid via ParseDuration
			errs = append(errs, fmt.Errorf("the soak is no duration: %w", err))
		}
	}
	return errors.Join(errs...)
}

func characters(kiln *Kiln) error {
	var errs faults
	if cone := kiln.Spec.Cone; cone[len(cone)-1] == '+' || cone[:2] == "00" {
		// needs Kiln: spec.cone match "+" via HasSuffix | spec.cone match "00" via HasPrefix
		errs = append(errs, errors.New("a cone of an old style"))
	}
	for _, r := range kiln.Spec.Fuel {
		if r > 127 {
			// needs Kiln: spec.fuel set; spec.fuel match /[^\x00-\x{7f}]/
			errs = append(errs, errors.New("a fuel that is not ASCII"))
		}
	}
	return errors.Join(errs...)
}

func duplicates(kiln *Kiln) error {
	type place struct {
		name  string
		level int
	}

	var errs faults
	seen, places, levels, names := map[string]bool{}, sets.New[place](), map[int]int{}, sets.New[string]()
	for _, shelf := range kiln.Spec.Shelves {
		if seen[strings.ToLower(shelf.Name)] {
			// needs Kiln: spec.shelves set; spec.shelves[*].name equal spec.shelves[*].name via ToLower
			errs = append(errs, errors.New("a name twice"))
		}
		if places.Has(place{shelf.Name, shelf.Level}) {
			// needs Kiln: spec.shelves set; spec.shelves[*].name equal spec.shelves[*].name
			//   and spec.shelves[*].level equal spec.shelves[*].level
			errs = append(errs, errors.New("a place twice"))
		}

		seen[strings.ToLower(shelf.Name)] = true
		places.Insert(place{shelf.Name, shelf.Level})
		names.Insert(shelf.Name)
		levels[shelf.Level]++
	}

	for _, shelves := range levels {
		if shelves > 1 {
			// needs Kiln: spec.shelves set; spec.shelves[*].level equal spec.shelves[*].level
			errs = append(errs, errors.New("a level twice"))
		}
	}
	if names.Len() < len(kiln.Spec.Shelves) {
		// needs Kiln: spec.shelves[*].name equal spec.shelves[*].name
		errs = append(errs, errors.New("too few names"))
	}
	return errors.Join(errs...)
}

func counts(kiln *Kiln) error {
	var errs faults
	burners := 0
	if kiln.Spec.Burner != nil {
		burners++
	}
	if kiln.Spec.Pilot != nil {
		burners++
	}
	if burners > 1 {
		// needs Kiln: spec.burner set; spec.pilot set
		errs = append(errs, errors.New("two burners"))
	}

	var top []string
	for _, shelf := range kiln.Spec.Shelves {
		if shelf.Level == 9 {
			top = append(top, shelf.Name)
		}
	}
	if len(top) > 2 {
		// needs Kiln: len spec.shelves above 2; spec.shelves[*].level equal 9
		errs = append(errs, errors.New("a crowded top"))
	}
	return errors.Join(errs...)
}

func references(kiln *Kiln) error {
	var errs faults
	found := false
	for _, shelf := range kiln.Spec.Shelves {
		if shelf.Name == kiln.Spec.Burner.Shelf {
			found = true
		}
	}
	if !found {
		// needs Kiln: spec.shelves unset | spec.shelves[*].name unequal spec.burner.shelf
		errs = append(errs, errors.New("a burner under no shelf"))
	}
	if kiln.Spec.Pilot.Shelf == fmt.Sprintf("%s-base", kiln.Name) {
		// needs Kiln: spec.pilot.shelf equal metadata.name as %s-base via Sprintf
		errs = append(errs, errors.New("a pilot under the base"))
	}
	if kiln.Spec.Heat > len(kiln.Spec.Shelves) {
		// needs Kiln: len spec.shelves below spec.heat
		errs = append(errs, errors.New("too few shelves for the heat"))
	}
	return errors.Join(errs...)
}

func callbacks(kiln *Kiln) error {
	var errs faults
	if slices.ContainsFunc(kiln.Spec.Shelves, func(s Shelf) bool { return slices.Contains(s.Glazes, "lead") }) {
		// needs Kiln: spec.shelves set; spec.shelves[*].glazes[*] equal "lead"
		errs = append(errs, errors.New("a toxic glaze"))
	}
	for key := range maps.Keys(kiln.Spec.Tags) {
		if len(key) > 20 {
			// needs Kiln: spec.tags set; len spec.tags[key] above 20
			errs = append(errs, errors.New("a long key"))
		}
	}
	words.IfHot(kiln.Spec.Heat, func() {
		if kiln.Spec.Cone == "" {
			// needs Kiln: spec.heat above 1000; spec.cone unset
			errs = append(errs, errors.New("hot, with no cone"))
		}
	})
	for _, row := range []struct {
		isBad  func(Spec) bool
		reason string
	}{
		{func(s Spec) bool { return s.Heat == 451 }, "it burns paper"},
		{func(s Spec) bool { return s.Cone == "42" }, "it melts the shelves"},
	} {
		if row.isBad(kiln.Spec) {
			// needs Kiln: spec.heat equal 451
			// needs Kiln: spec.cone equal "42"
			errs = append(errs, errors.New(row.reason))
		}
	}
	return errors.Join(errs...)
}

type link struct {
	next *link
	heat int
}

func isEven(n int) bool { return n == 0 || isOdd(n-1) }
func isOdd(n int) bool  { return n != 0 && isEven(n-1) }

// recursion has what could be followed for ever.
func recursion(kiln *Kiln) error {
	ring := &link{heat: kiln.Spec.Heat}
	ring.next = ring
	for ring.next.next != nil && isOdd(len(fuels)) {
		ring = ring.next
	}

	if ring.heat == 7 {
		// needs Kiln: spec.heat equal 7
		return errors.New("an unlucky heat")
	}
	return nil
}

func oneIf(truth bool) int {
	if truth {
		return 1
	}
	return 0
}

func howMany(truths ...bool) (n int) {
	for _, truth := range truths {
		if truth {
			n++
		}
	}
	return n
}

func sums(kiln *Kiln) error {
	var errs faults
	if oneIf(kiln.Spec.Cone != "")+oneIf(kiln.Spec.Heat != 0) == 2 {
		// needs Kiln: spec.cone set; spec.heat set
		errs = append(errs, errors.New("a cone and a heat"))
	}
	if howMany(kiln.Spec.Burner != nil, kiln.Spec.Fuel == "none") > 1 {
		// needs Kiln: spec.burner set; spec.fuel equal "none"
		errs = append(errs, errors.New("a burner with no fuel"))
	}
	if (kiln.Spec.Burner == nil) != (kiln.Spec.Pilot == nil) {
		// needs Kiln: spec.burner unset; spec.pilot set
		// needs Kiln: spec.burner set; spec.pilot unset
		errs = append(errs, errors.New("one without the other"))
	}
	if len(strings.Split(kiln.Spec.Cone, "/")) > 2 {
		// needs Kiln: spec.cone match /(?:[^/]+/){2}[^/]+/
		errs = append(errs, errors.New("three cones"))
	}
	for i := 0; i < len(kiln.Spec.Shelves); i++ {
		if i == 0 && kiln.Spec.Shelves[i].Level != 1 {
			// needs Kiln: spec.shelves set; spec.shelves[*].level unequal 1
			errs = append(errs, errors.New("it does not start at the floor"))
		}
	}
	if kiln.Spec.Soak.Duration < time.Minute {
		// needs Kiln: spec.soak below "1m0s"
		errs = append(errs, errors.New("a short soak"))
	}
	return errors.Join(errs...)
}
