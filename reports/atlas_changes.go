package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// changesView is the page of all changes.
type changesView struct {
	frame
	Changes []changeView
	// Clients are those with a history, and Spans say which releases each history has.
	Clients []result.Client
	Spans   []string
}

// changeView is one release of one client, and what changed with it.
type changeView struct {
	*result.ClientChange
	ID, Heading string
	// ModelSentence is "" unless the model changed.
	ModelSentence string
	// Asked has the path of the page of each of its Answers.
	Asked []string
}

// answerChange says how an answer changed.
func answerChange(change result.Change) string {
	return fmt.Sprintf("It is now %s, and was %s.", cmp.Or(change.After, "not measured"), cmp.Or(change.Before, "not measured"))
}

func (s *atlasSite) addChanges() {
	byWords := map[string]*questionView{}
	for _, q := range s.questions {
		byWords[q.Ask] = q
	}
	for _, change := range s.Changes() {
		v := changeView{ClientChange: change, Heading: strings.TrimSpace(change.Title + " " + change.After + " " + change.Setup.Besides(result.Setup{}))}
		v.ID = elementID(change.App, change.After)
		if slices.ContainsFunc(s.changes, func(other changeView) bool { return other.ID == v.ID }) {
			v.ID = elementID(change.App, change.After, change.Before, string(change.Kind), v.Heading)
		}
		if change.Model != nil {
			v.ModelSentence = fmt.Sprintf("Its runs now use the model %s, and used %s.", change.Model.After, change.Model.Before)
		}
		for _, answer := range change.Answers {
			v.Asked = append(v.Asked, byWords[answer.Subject].Path)
		}
		s.changes = append(s.changes, v)
	}
	for _, q := range s.questions {
		// A question's page has only its own part of each change.
		for _, change := range s.changes {
			if at := slices.Index(change.Asked, q.Path); at >= 0 {
				own := *change.ClientChange
				own.Answers, own.Details = own.Answers[at:at+1], nil
				change.ClientChange, change.Asked = &own, nil
				q.Changes = append(q.Changes, change)
			}
		}
	}
}

func (s *atlasSite) changesWhere(keep func(changeView) bool) []changeView {
	return slices.DeleteFunc(slices.Clone(s.changes), func(change changeView) bool { return !keep(change) })
}

func (s *atlasSite) changesView() changesView {
	v := changesView{frame: s.frame("Changes", "Each release with which a client changed, the latest first.", ""), Changes: s.changes}
	for _, client := range slices.Concat(s.Clients, s.Gateways) {
		if slices.ContainsFunc(s.Histories, func(h result.PublishedHistory) bool { return h.App == client.App }) {
			v.Clients = append(v.Clients, client)
		}
	}
	for _, h := range s.Histories {
		span := fmt.Sprintf("%s: the %s that the registry had from %s to %s.", h.AppTitle, Count(len(h.Releases), "release"), h.Releases[0], h.Releases[len(h.Releases)-1])
		var untold []string
		for i, release := range h.Releases {
			if slices.ContainsFunc(h.Scenarios, func(scenario result.ScenarioHistory) bool { return !scenario.Standings[i].IsKnown() }) {
				untold = append(untold, release)
			}
		}
		if untold != nil {
			span += " In some scenarios there is no telling for " + shorten(strings.Join(untold, ", "), 400) + "."
		}
		v.Spans = append(v.Spans, span)
	}
	return v
}

// changeList is some changes, and the way from their page to the site's root.
type changeList struct {
	Root    string
	Changes []changeView
}
