package findings

import (
	"cmp"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Diff lists what changed from a to b: packages, then observations and verdicts.
func Diff(a, b *Findings) (changes []result.Change) {
	changes = diffInstalls(a, b)
	for _, scenario := range keys(a.Observed, b.Observed) {
		for _, agent := range keys(a.Observed[scenario], b.Observed[scenario]) {
			add := func(change result.Change, _ bool) {
				change.Scenario, change.Agent = scenario, agent
				changes = append(changes, change)
			}
			before, after := a.Observed[scenario][agent], b.Observed[scenario][agent]
			switch {
			case before == nil:
				add(result.Change{Subject: "is new"}, true)
				continue
			case after == nil:
				add(result.Change{Subject: "is gone"}, true)
				continue
			case before["run"].Get("status").Str != after["run"].Get("status").Str:
				// A run that failed observed nothing, which is not the same as observing a change.
				before, after = map[string]jsondoc.Doc{"run": before["run"].Without("model")}, map[string]jsondoc.Doc{"run": after["run"].Without("model")}
			default:
				before, after = Comparable(before, after, a.Method, b.Method)
			}
			diffCells(before, after, add)
			diffCells(VerdictsIn(a.Cell(scenario, agent)), VerdictsIn(b.Cell(scenario, agent)), add)
		}
	}
	return changes
}

// DiffCells lists the subjects on which two cells disagree, and those that differ only in some repeats.
func DiffCells(a, b map[string]jsondoc.Doc) (firm, racy []result.Change) {
	diffCells(a, b, func(change result.Change, isFirm bool) {
		if isFirm {
			firm = append(firm, change)
		} else {
			racy = append(racy, change)
		}
	})
	return firm, racy
}

// diffCells reports each difference. One is firm if no repeat of one cell agrees on it with any of the other's.
func diffCells(a, b map[string]jsondoc.Doc, add func(change result.Change, isFirm bool)) {
	for _, subject := range keys(a, b) {
		diffValue(strings.TrimPrefix(subject, "marker "), inWords(subject, a), inWords(subject, b), func(name, before, after string) {
			add(result.Change{Subject: name, Before: before, After: after}, !overlap(a[subject], b[subject]))
		})
	}
}

// inWords is a subject's value or, if that is an answer to a question, the answer's text in quotes.
func inWords(subject string, cell map[string]jsondoc.Doc) gjson.Result {
	if question, isAnswer := strings.CutPrefix(subject, result.AnswerSubject); isAnswer {
		if reading, found := result.ReadingIn(Raw(cell), question); found {
			return jsondoc.Of("“" + reading.Text() + "”").Parse()
		}
	}
	return cell[subject].Parse()
}

// diffAgent compares hashes only for one package: another platform's has another name and hash.
func diffAgent(name string, a, b Agent) []result.Change {
	switch {
	case a.App == "" || b.App == "":
	case a.App != b.App:
		return []result.Change{{Agent: name, Subject: "app", Before: a.App + " " + a.Version, After: b.App + " " + b.Version}}
	case a.Version != b.Version:
		return []result.Change{{Agent: name, Subject: "version", Before: a.Version, After: b.Version}}
	case a.Package == b.Package && a.Integrity != b.Integrity && b.Integrity != "" && install.Comparable(a.Integrity, b.Integrity): // a failed install has none
		return []result.Change{{Agent: name, Subject: "package hash", Before: cmp.Or(a.Integrity, "none"), After: b.Integrity}}
	case a.Interface != b.Interface:
		return []result.Change{{Agent: name, Subject: "interface", Before: cmp.Or(a.Interface, "headless"), After: cmp.Or(b.Interface, "headless")}}
	case a.Options != b.Options:
		return []result.Change{{Agent: name, Subject: "options", Before: cmp.Or(a.Options, "none"), After: cmp.Or(b.Options, "none")}}
	case a.Program != b.Program:
		return []result.Change{{Agent: name, Subject: "program", Before: cmp.Or(a.Program, "none"), After: cmp.Or(b.Program, "none")}}
	case a.Runtime == b.Runtime && a.RuntimeIntegrity != b.RuntimeIntegrity && install.Comparable(a.RuntimeIntegrity, b.RuntimeIntegrity):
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
		case before != after && install.Comparable(before, after):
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
	// If a text starts or stops being seen, all its other fields change with that, so it is reported as one change.
	if before["sent"].Exists() && before["seen"].Bool() != after["seen"].Bool() {
		add(subject+" seen", showSighting(before), showSighting(after))
		return
	}
	for _, field := range keys(before, after) {
		if x, y := showField(field, before[field], after[field]), showField(field, after[field], before[field]); x != y {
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
	if text["unsent"].Exists() {
		details = append(details, "unsent: "+text["unsent"].Str)
	}
	if text["onScreen"].Bool() {
		details = append(details, "on screen")
	}
	if details == nil {
		return show(text["seen"])
	}
	return show(text["seen"]) + " (" + strings.Join(details, ", ") + ")"
}

// showField writes a field's value. If the findings leave the field out, that is "no" for a boolean and else "none".
func showField(name string, value, counterpart gjson.Result) string {
	switch {
	case value.Exists():
		return show(value)
	case name == "onScreen":
		return "no telling"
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
