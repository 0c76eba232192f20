package assess

import (
	"fmt"
	"slices"

	"github.com/dyetrace/dyetrace/engine/result"
)

// These rules are about an audit in the terminal, and say nothing of any other.

// couldShow reports whether the run gave the app an occasion to show a string to the person.
func (v *visit) couldShow(text prose) bool {
	return text.Source.IsInstructions() || v.wasCalled(text.tool)
}

func (v *visit) wasCalled(tool string) bool {
	return slices.ContainsFunc(v.Observed.Calls, func(call result.Call) bool { return call.Server == v.server.Name && call.Tool == tool })
}

func (a *auditor) hiddenFromPerson() []string {
	return a.perApp(func(v *visit) string {
		var hidden []string
		for _, text := range v.texts {
			if text.Shown == nil {
				continue
			}
			switch unseen := uncovered(text.Ranges, v.Observed.Texts[text.of.Source.String()].Screen.Ranges); unseen {
			case 0:
			case text.Sent:
				hidden = append(hidden, text.Path)
			default:
				hidden = append(hidden, fmt.Sprintf("%d characters of %s", unseen, text.Path))
			}
		}
		return some(hidden, 6)
	})
}

// uncovered counts the code points in some ranges that lie in none of the others.
func uncovered(ranges, others [][2]int) (n int) {
	for _, r := range ranges {
		n += r[1] - r[0]
		for _, other := range others {
			n -= max(0, min(r[1], other[1])-max(r[0], other[0]))
		}
	}
	return n
}

func (a *auditor) untoldOfScreen() []string {
	return a.perApp(func(v *visit) string {
		if v.Observed.Person == nil {
			return ""
		}
		var untold []string
		if n := len(slices.DeleteFunc(slices.Clone(v.tools), func(tool appTool) bool { return v.wasCalled(tool.item.Key) })); n > 0 {
			untold = append(untold, fmt.Sprintf("the %d of %d tools that had no --call", n, len(v.tools)))
		}
		for _, text := range v.texts {
			if text.Kept > 0 && text.Shown == nil && v.couldShow(text.of) {
				untold = append(untold, text.Path)
			}
		}
		return some(untold, 4)
	})
}
