// Package upgrade brings what earlier releases stored into today's form, at the moment that it is read.
// No other code looks at the words of a cause, or works out a fate from an old file's figures.
package upgrade

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// firstWithFates is the first method that stored fates and kinds of failure.
const firstWithFates = 3

// Failure reads a capture's failure, which format 1 stored as one sentence. It is nil if the run had none.
func Failure(stored jsondoc.Doc) (failure *result.Failure, err error) {
	if value := stored.Parse(); value.Type == gjson.String {
		return failureIn(value.Str), nil
	}
	return failure, json.Unmarshal([]byte(cmp.Or(stored, "null")), &failure)
}

// failureIn takes an old sentence apart. An old crash stays a plain error, since its step was not stored.
func failureIn(sentence string) *result.Failure {
	failure := &result.Failure{Kind: result.BrokeOff, Message: sentence}
	for _, kind := range []result.OutputKind{result.LastScreen, result.LastOutput, result.AppsError} {
		if before, _, found := strings.Cut(failure.Message, "; its "+string(kind)+": "); found {
			failure.Message, failure.OutputIs = before, kind
			failure.Output = sentence[len(before+"; its "+string(kind)+": "):]
		}
	}
	for start, kind := range map[string]result.FailureKind{
		"not run": result.NotRun, "its capture was made from other inputs": result.OtherInputs,
		"the app does not speak legacy SSE": result.NoLegacySSE, "cannot tell: ": result.CannotTell,
	} {
		if strings.HasPrefix(sentence, start) {
			failure.Kind = kind
		}
	}
	return failure
}

// Results gives old results their fates and their kinds of failure.
func Results(results *result.Results) {
	if results.Method >= firstWithFates {
		return
	}
	unmade := map[string]bool{}
	for i := range results.Runs {
		run := &results.Runs[i]
		if run.Status == result.Error {
			run.Failure = failureIn(run.Cause).Kind
			unmade[run.ID] = run.Failure == result.NotRun
		} else if run.Observed != nil {
			addFates(run.Observed)
		}
	}
	for i, e := range results.Expectations {
		if unmade[e.Run] {
			results.Expectations[i].Run = ""
		}
	}
}

func addFates(observed *result.Observed) {
	addToMarkers := func(markers map[string]result.MarkerSeen) {
		for name, seen := range markers {
			seen.TextSeen = withFate(seen.TextSeen)
			markers[name] = seen
		}
	}
	addToMarkers(observed.Markers)
	for _, subagent := range observed.Subagents {
		addToMarkers(subagent.Markers)
	}
	for path, seen := range observed.Texts {
		observed.Texts[path] = withFate(seen)
	}
	for path, seen := range observed.Media {
		switch {
		case seen.Altered || seen.AsText && !seen.Seen:
			seen.Fate = result.Altered
		case seen.Seen:
			seen.Fate = result.Whole
		default:
			seen.Fate = result.Unseen
		}
		observed.Media[path] = seen
	}
}

func withFate(seen result.TextSeen) result.TextSeen {
	switch {
	case seen.Kept == 0 && seen.Untried:
		seen.Fate, seen.Unsent = result.Unsent, result.Unsupported
	case seen.Kept == 0 && !seen.Seen:
		seen.Fate = result.Unseen
	case seen.Kept < seen.Sent:
		seen.Fate = result.Cut
	case seen.Altered:
		seen.Fate = result.Altered
	default:
		seen.Fate = result.Whole
	}
	return seen
}

// Finding gives a text's finding in an old history its fate. Any other finding stays as it is.
func Finding(method int, finding jsondoc.Doc) jsondoc.Doc {
	var seen result.TextSeen
	if method >= firstWithFates || !finding.Get("sent").Exists() || json.Unmarshal([]byte(finding), &seen) != nil {
		return finding
	}
	return finding.WithDefault("fate", jsondoc.Of(withFate(seen).Fate))
}
