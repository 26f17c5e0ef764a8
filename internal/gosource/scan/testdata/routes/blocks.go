package main

import "errors"

func blocks(kiln *Kiln) error {
	if kiln.Spec.Burner == nil {
		return nil
	}

	spec := kiln.Spec // behind the early return
	for _, shelf := range spec.Shelves {
		if shelf.Name == "" { // behind the loop
			continue
		}

		if spec.Heat > 100 && spec.Heat < 200 { // behind the continue
			if spec.Fuel == "wood" { // behind the conjunction
				return nil
			} else if cone := spec.Cone; true { // behind the else
				switch cone {
				case "6":
					// needs Kiln: spec.burner set; spec.shelves set; spec.shelves[*].name set
					//   and spec.heat above 100; spec.heat below 200; spec.fuel unequal "wood"; spec.cone equal "6"
					return errors.New("too cool for its cone") // behind the case
				}
			}
		}
	}
	return nil
}
