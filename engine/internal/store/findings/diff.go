package findings

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Diff lists what changed from a to b: packages, then observations and verdicts.
func Diff(a, b *Findings) (changes []result.Change) {
	method, mixed := min(a.Method, b.Method), a.Method != b.Method
	a, b = a.asOf(method), b.asOf(method)
	changes = diffInstalls(a, b)
	for _, scenario := range keys(a.Observed, b.Observed) {
		for _, agent := range keys(a.Observed[scenario], b.Observed[scenario]) {
			add := func(subject, before, after string) {
				changes = append(changes, result.Change{Scenario: scenario, Agent: agent, Subject: subject, Before: before, After: after})
			}
			before, after := a.Observed[scenario][agent], b.Observed[scenario][agent]
			switch {
			case before == nil:
				add("is new", "", "")
				continue
			case after == nil:
				add("is gone", "", "")
				continue
			case before["run"].Get("status").Str != after["run"].Get("status").Str:
				// A run that failed observed nothing, which is not the same as observing a change.
				diffValue("run", before["run"].Without("model").Parse(), after["run"].Without("model").Parse(), add)
			default:
				for _, subject := range keys(before, after) {
					// The first method did not measure texts for a want that names them only as optional.
					if mixed && strings.HasPrefix(subject, "text ") && hasTexts(before) != hasTexts(after) {
						continue
					}
					diffValue(strings.TrimPrefix(subject, "marker "), before[subject].Parse(), after[subject].Parse(), add)
				}
			}
			before, after = a.Verdicts[scenario][agent], b.Verdicts[scenario][agent]
			for _, name := range keys(before, after) {
				diffValue(fmt.Sprintf("%q", name), before[name].Parse(), after[name].Parse(), add)
			}
		}
	}
	return changes
}

// diffAgent compares hashes only for one package: another platform's has another name and hash.
func diffAgent(name string, a, b Agent) []result.Change {
	switch {
	case a.App == "" || b.App == "":
	case a.App != b.App:
		return []result.Change{{Agent: name, Subject: "app", Before: a.App + " " + a.Version, After: b.App + " " + b.Version}}
	case a.Version != b.Version:
		return []result.Change{{Agent: name, Subject: "version", Before: a.Version, After: b.Version}}
	case a.Package == b.Package && a.Integrity != b.Integrity && b.Integrity != "": // a failed install has none
		return []result.Change{{Agent: name, Subject: "package hash", Before: cmp.Or(a.Integrity, "none"), After: b.Integrity}}
	case a.Interface != b.Interface:
		return []result.Change{{Agent: name, Subject: "interface", Before: cmp.Or(a.Interface, "headless"), After: cmp.Or(b.Interface, "headless")}}
	case a.Options != b.Options:
		return []result.Change{{Agent: name, Subject: "options", Before: cmp.Or(a.Options, "none"), After: cmp.Or(b.Options, "none")}}
	case a.Program != b.Program:
		return []result.Change{{Agent: name, Subject: "program", Before: cmp.Or(a.Program, "none"), After: cmp.Or(b.Program, "none")}}
	case a.Runtime == b.Runtime && a.RuntimeIntegrity != b.RuntimeIntegrity:
		return []result.Change{{Agent: name, Subject: "hash of " + a.Runtime, Before: a.RuntimeIntegrity, After: b.RuntimeIntegrity}}
	}
	return nil
}

// diffDependencies compares one package's dependencies, if both sides recorded them.
func diffDependencies(agent string, a, b map[string]string) (changes []result.Change) {
	if a == nil || b == nil {
		return nil
	}
	for _, name := range keys(a, b) {
		before, was := a[name]
		after, is := b[name]
		switch {
		case !was:
			changes = append(changes, result.Change{Agent: agent, Subject: "dependency " + name + " is new"})
		case !is:
			changes = append(changes, result.Change{Agent: agent, Subject: "dependency " + name + " is gone"})
		case before != after:
			changes = append(changes, result.Change{Agent: agent, Subject: "hash of dependency " + name, Before: before, After: after})
		}
	}
	return changes
}

func diffValue(subject string, a, b gjson.Result, add func(subject, before, after string)) {
	if !a.IsObject() || !b.IsObject() || a.Get("varies").Exists() || b.Get("varies").Exists() {
		if show(a) != show(b) {
			add(subject, show(a), show(b))
		}
		return
	}
	before, after := a.Map(), b.Map()
	// All else about a text follows from its being seen, so a flip is one change.
	if before["sent"].Exists() && before["seen"].Bool() != after["seen"].Bool() {
		add(subject+" seen", showSighting(before), showSighting(after))
		return
	}
	for _, field := range keys(before, after) {
		if x, y := showField(before[field], after[field]), showField(after[field], before[field]); x != y {
			add(subject+" "+field, x, y)
		}
	}
}

// showSighting says whether a text was seen, and how much of it came where.
func showSighting(text map[string]gjson.Result) string {
	var details []string
	if text["kept"].Int() > 0 {
		details = append(details, show(text["kept"])+" of "+show(text["sent"]))
	}
	if text["after"].Exists() {
		details = append(details, "after "+text["after"].Str, text["place"].Str)
	}
	if text["onScreen"].Bool() {
		details = append(details, "on screen")
	}
	if details == nil {
		return show(text["seen"])
	}
	return show(text["seen"]) + " (" + strings.Join(details, ", ") + ")"
}

// showField writes a field that findings leave out as the nothing of its counterpart's type.
func showField(value, counterpart gjson.Result) string {
	switch {
	case value.Exists():
		return show(value)
	case counterpart.IsBool():
		return "no"
	}
	return "none"
}

func show(value gjson.Result) string {
	switch value.Type {
	case gjson.Number:
		return humanize.Comma(value.Int())
	case gjson.True:
		return "yes"
	case gjson.False:
		return "no"
	case gjson.JSON:
		return string(jsondoc.Doc(value.Raw).Compact())
	}
	return value.Str
}
