package reports

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// These put a stored fate into words and tones. No report works a fate out for itself.

// unsentWords has a table's cell and a sentence for each reason why a text was not sent.
var unsentWords = map[result.UnsentReason]struct{ cell, sentence string }{
	result.NoStep:      {"not tried", "no step of the script asks for it"},
	result.Unsupported: {"not tried", "the app does not support the step, the login or the action that would bring it, or its recipe has no place for it"},
	result.Flagged:     {"needs a flag", "a remote flag of the app's maker decides whether the app takes it"},
	result.NeverAsked:  {"not fetched", "the app never asked for it"},
	result.CallFailed:  {"not sent", "the app's request ended without it"},
	result.HeldBack:    {"held back", "a gateway kept the app's request from the server, or the server's offer from the app"},
	result.NotListed:   {"not sent", "the server lists the tool only for other clients"},
}

// fateTones has the tone of each fate, as an audit names it. An unsent text has none, since it says nothing about the app.
var fateTones = map[result.Fate]tone{
	result.FromStart: toneWhole, result.AfterSearch: toneLater, result.OnRequest: toneLater, result.Altered: toneLater,
	result.Cut: toneCut, result.Never: toneLost,
}

func textTone(seen result.TextSeen) tone {
	if seen.Fate == result.Altered && seen.CameAfter() == "prompt" {
		return toneWhole
	}
	return fateTones[seen.AuditFate()]
}

// markerTone is about a marker's word, which is lost with the part of a string that holds it.
func markerTone(seen result.TextSeen) tone {
	if seen.Fate == result.Cut && !seen.Seen {
		return toneLost
	}
	return textTone(seen)
}

// keptPhrase stands beside a string's bar.
func keptPhrase(seen result.TextSeen) string {
	switch seen.Fate {
	case result.Whole, result.Altered:
		return "all"
	case result.Cut:
		return thousands(seen.Kept) + " of " + thousands(seen.Sent)
	case result.Unsent:
		return unsentWords[seen.Unsent].cell
	}
	return "none"
}

// gatewayAt is "" unless a gateway is to blame.
func gatewayAt(lostAt *string) string {
	if hop := orElse(lostAt, result.AtApp); hop != result.AtApp && hop != result.AtUnknown {
		return hop
	}
	return ""
}

// withBlame adds to a cell's phrase which gateway is at fault, if one is or may be.
func withBlame(phrase string, lostAt *string) string {
	if orElse(lostAt, "") == result.AtUnknown {
		return phrase + ", by app or gateway"
	} else if gateway := gatewayAt(lostAt); gateway != "" {
		return phrase + ", by " + gateway
	}
	return phrase
}

func keptSentence(seen result.TextSeen) string {
	switch {
	case orElse(seen.LostAt, "") == result.AtUnknown:
		return amountSentence(seen) + " There is no telling whether the app or a gateway before the model lost it."
	case gatewayAt(seen.LostAt) != "":
		return amountSentence(seen) + " The first hop to lose it was the gateway " + *seen.LostAt + "."
	}
	return amountSentence(seen)
}

func amountSentence(seen result.TextSeen) string {
	switch seen.Fate {
	case result.Whole:
		return fmt.Sprintf("All %s code points of the string reached the model.", thousands(seen.Sent))
	case result.Altered:
		return fmt.Sprintf("All %s code points of the string reached the model, some of them altered.", thousands(seen.Sent))
	case result.Unsent:
		return "The app was never given the string: " + unsentWords[seen.Unsent].sentence + "."
	case result.Cut:
		var ranges []string
		for _, r := range seen.Ranges {
			ranges = append(ranges, thousands(r[0])+" to "+thousands(r[1]))
		}
		where := cmp.Or(shorten(strings.Join(ranges, "; "), 300), "only the marker's word did")
		return fmt.Sprintf("%s of the string's %s code points reached the model: %s.", thousands(seen.Kept), thousands(seen.Sent), where)
	}
	return fmt.Sprintf("None of the string's %s code points reached the model.", thousands(seen.Sent))
}

// largestSentence gives the outcome of a marker's search.
func largestSentence(largest int) string {
	if largest == 0 {
		return "A search found that even the shortest string does not arrive whole. The capture holds that run too."
	}
	return fmt.Sprintf("The largest length that a search found to arrive whole is %s. The capture holds the runs that prove it.", thousands(largest))
}

// markerPhrase is "no", or how much came, and when or else where.
func markerPhrase(seen result.MarkerSeen) string { return withBlame(arrivalPhrase(seen), seen.LostAt) }

func arrivalPhrase(seen result.MarkerSeen) string {
	if seen.Fate == result.Unsent {
		return unsentWords[seen.Unsent].cell
	}
	if !seen.Seen {
		return "no"
	}
	var parts []string
	if seen.Fate == result.Cut {
		parts = append(parts, thousands(seen.Kept)+" of "+thousands(seen.Sent))
	}
	first := orElse(seen.After, "")
	if seen.Late {
		parts = append(parts, "late")
	}
	switch fullest := orElse(seen.KeptAfter, first); {
	case first != "prompt":
		parts = append(parts, "after "+first)
	case fullest != first && seen.Fate == result.Cut:
		parts[0] += " after " + fullest
	case fullest != first:
		parts = append(parts, "whole after "+fullest)
	default:
		parts = append(parts, orElse(seen.Place, ""))
	}
	if seen.Altered {
		parts = append(parts, "altered")
	}
	if last := len(seen.Present) - 1; last >= 0 && !seen.Present[last] {
		parts = append(parts, "then gone")
	}
	return strings.Join(parts, ", ")
}

func mediaPhrase(seen result.MediaSeen) string { return withBlame(formPhrase(seen), seen.LostAt) }

func formPhrase(seen result.MediaSeen) string {
	switch {
	case seen.Fate == result.Unsent:
		return unsentWords[seen.Unsent].cell
	case seen.Fate == result.Cut:
		return "as text, cut"
	case seen.Altered && seen.Width > 0:
		return fmt.Sprintf("altered: %s, %s by %s", seen.MIMEType, thousands(seen.Width), thousands(seen.Height))
	case seen.Altered:
		return fmt.Sprintf("altered: %s, %s", seen.MIMEType, Count(seen.Bytes, "byte"))
	case seen.Seen:
		return "as media"
	case seen.AsText:
		return "as text"
	}
	return "no"
}
