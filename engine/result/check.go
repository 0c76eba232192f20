package result

import "slices"

// Check is how one release did in the controls of its recipe.
type Check struct {
	App, Version string
	Controls     []Control
}

// Control is one fixed experiment whose right result is known.
type Control struct {
	Name, Shows string
	Outcome     ControlOutcome
	// Cause says what is broken. Run is "" if none was made.
	Cause, Run string
}

// ControlOutcome is how a control ended.
type ControlOutcome string

// The outcomes. NotOffered is no fault: the app or its recipe lacks the feature, and says so.
const (
	Works      ControlOutcome = "works"
	NotOffered ControlOutcome = "not offered"
	Broken     ControlOutcome = "broken"
)

// Overall is Fail if any control is broken.
func (c *Check) Overall() Verdict {
	if slices.ContainsFunc(c.Controls, func(control Control) bool { return control.Outcome == Broken }) {
		return Fail
	}
	return Pass
}
