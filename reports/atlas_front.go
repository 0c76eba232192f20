package reports

import (
	"fmt"
	"slices"

	"github.com/dyetrace/dyetrace/engine/result"
)

// frontView is the front page.
type frontView struct {
	frame
	// Counts are sentences on how much was measured.
	Counts            []string
	Tables            []*questionTable
	Topics            []topicView
	Changes           []changeView
	Clients, Gateways []link
	// Unasked are the scenarios without a question, and Studies the studies' own sites.
	Unasked []*behaviourView
	Studies []link
}

func (s *atlasSite) frontView() frontView {
	const latestChanges = 4
	v := frontView{Counts: s.counts(), Tables: s.questionTables(), Topics: byTopic(s.questions)}
	v.frame = s.frame("What MCP clients pass to their model", v.Counts[0], "")
	v.Changes, _ = first(s.changesWhere(func(c changeView) bool { return c.Kind == result.Confirmed && len(c.Answers) > 0 }), latestChanges)
	for _, client := range s.Clients {
		v.Clients = append(v.Clients, link{client.Title, clientPath(client)})
	}
	for _, gateway := range s.Gateways {
		v.Gateways = append(v.Gateways, link{gateway.Title, clientPath(gateway)})
	}
	for _, b := range s.behaviours {
		if len(b.Asks) == 0 {
			v.Unasked = append(v.Unasked, b)
		}
		if study := (link{b.StudyTitle, b.Folder + "/index.html"}); b.Folder != "" && !slices.Contains(v.Studies, study) {
			v.Studies = append(v.Studies, study)
		}
	}
	return v
}

// counts says how many runs the atlas rests on, and how many releases of its histories were run.
func (s *atlasSite) counts() []string {
	runs, releases := 0, map[[2]string]bool{}
	for _, b := range s.Behaviours {
		if b.Page == nil {
			continue
		}
		for _, run := range b.Page.Results.Runs {
			if run.Status == result.OK {
				runs, releases[[2]string{run.App, run.Version}] = runs+1, true
			}
		}
	}
	subjects := Count(len(s.Clients), "client")
	if len(s.Gateways) > 0 {
		subjects += " and " + Count(len(s.Gateways), "gateway")
	}
	sentences := []string{fmt.Sprintf("%s about %s, answered by %s of %s.",
		Count(len(s.questions), "question"), subjects, Count(runs, "run"), Count(len(releases), "real release"))}
	if len(s.Histories) > 0 {
		n := s.Coverage()
		sentences = append(sentences, fmt.Sprintf("Histories follow some of them through %s: %s run, %s inferred from their neighbours, and %s with no telling.",
			Count(n[result.Measured]+n[result.Inferred]+n[result.Untold], "release"), thousands(n[result.Measured]), thousands(n[result.Inferred]), thousands(n[result.Untold])))
	}
	return sentences
}
