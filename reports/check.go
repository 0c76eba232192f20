package reports

import (
	"fmt"

	"github.com/dyetrace/dyetrace/engine/result"
)

var controlStyles = map[result.ControlOutcome]string{result.Works: green, result.NotOffered: faint, result.Broken: red}

// Check writes how a release did in the controls of its recipe. dir is the results folder.
func (s Screen) Check(check *result.Check, dir string) {
	s.paragraph(bold, "", "The controls of "+check.App+" "+check.Version)
	counts := map[result.ControlOutcome]int{}
	for _, control := range check.Controls {
		counts[control.Outcome]++
		s.paragraph(controlStyles[control.Outcome], fmt.Sprintf("%-13s", control.Outcome), control.Name+": "+control.Shows)
		if control.Outcome == result.Broken {
			s.details([]detail{{Label: "why", Text: control.Cause}, {"see", Command("show", dir, control.Run), true}})
		}
	}
	s.line("")
	s.paragraph(verdictStyles[check.Overall()], "", fmt.Sprintf("Of %s: %d working, %d not offered, %d broken.",
		Count(len(check.Controls), "control"), counts[result.Works], counts[result.NotOffered], counts[result.Broken]))
}
