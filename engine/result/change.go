package result

import "strings"

// Change is one difference between two sets of findings, or two versions of a study.
type Change struct {
	// Scenario and Agent are "" where the change is not about one.
	Scenario string `json:"scenario,omitempty"`
	Agent    string `json:"agent,omitempty"`
	// Subject is what changed, such as "instructions kept".
	Subject string `json:"subject"`
	// Before is "" for something new, and After for something that is gone.
	Before string `json:"before"`
	After  string `json:"after"`
}

// String reads like "tour: agent: instructions kept 2,048 -> 4,096".
func (c Change) String() string {
	var out strings.Builder
	for _, scope := range []string{c.Scenario, c.Agent} {
		if scope != "" {
			out.WriteString(scope + ": ")
		}
	}
	switch {
	case c.Before == "" && c.After == "":
		return out.String() + c.Subject
	case c.Before == "":
		return out.String() + c.Subject + " is new: " + c.After
	case c.After == "":
		return out.String() + c.Subject + " is gone; it was " + c.Before
	}
	return out.String() + c.Subject + " " + c.Before + " -> " + c.After
}
