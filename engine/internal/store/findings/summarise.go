package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// summarise gives a value for each subject of a cell. Where repeats disagree, it lists what occurred.
func summarise(cell result.Cell) map[string]jsondoc.Doc {
	values := map[string][]jsondoc.Doc{}
	add := func(subject string, value any) {
		if doc := jsondoc.Of(value); !slices.Contains(values[subject], doc) {
			values[subject] = append(values[subject], doc)
		}
	}
	for _, run := range cell.Runs {
		if run.Status == result.NotLive && cell.Runs[0].Status != result.NotLive {
			continue // how soon a comparison is decided is chance
		}
		add("run", runFinding{run.Status, run.Mode, run.Model})
		// What a live model does is a sample, which the verdicts sum up.
		if run.Observed != nil && run.Mode == result.Scripted {
			subjects(run.Observed, add)
			for question, answered := range run.Answers {
				answered.Basis = nil
				add(result.AnswerSubject+question, answered)
			}
		}
	}
	summary := make(map[string]jsondoc.Doc, len(values))
	for subject, docs := range values {
		summary[subject] = oneOrVarying(docs)
	}
	return summary
}

// oneOrVarying is the value that all repeats gave, or else the list of those that occurred.
func oneOrVarying(values []jsondoc.Doc) jsondoc.Doc {
	slices.Sort(values)
	values = slices.Compact(values)
	if len(values) > 1 {
		return jsondoc.Of(map[string]any{"varies": values})
	}
	return cmp.Or(values...)
}

type runFinding struct {
	Status result.Status `json:"status"`
	Mode   result.Mode   `json:"mode"`
	Model  string        `json:"model,omitempty"`
}

// textFinding leaves out request numbers, paths and lateness, which depend on a race
// between an app and its servers, and the suffix, which is the app's own text.
type textFinding struct {
	Fate      result.Fate         `json:"fate"`
	Unsent    result.UnsentReason `json:"unsent,omitempty"`
	LostAt    string              `json:"lostAt,omitempty"`
	Seen      bool                `json:"seen"`
	After     *string             `json:"after,omitempty"`
	Place     *string             `json:"place,omitempty"`
	Gone      bool                `json:"gone,omitempty"`
	Kept      int                 `json:"kept"`
	Sent      int                 `json:"sent"`
	Ranges    [][2]int            `json:"ranges,omitempty"`
	KeptAfter *string             `json:"keptAfter,omitempty"`
	Altered   bool                `json:"altered,omitempty"`
	// LargestWhole is of a marker with a search.
	LargestWhole *int `json:"largestWhole,omitempty"`
	// These are of a run in the terminal.
	OnScreen   *bool `json:"onScreen,omitempty"`
	Shown      int   `json:"shown,omitempty"`
	AtApproval int   `json:"atApproval,omitempty"`
}

// blamed leaves out the app, which is the only hop of most runs.
func blamed(lostAt *string) string {
	if lostAt == nil || *lostAt == result.AtApp {
		return ""
	}
	return *lostAt
}

func textOf(seen result.TextSeen) textFinding {
	finding := textFinding{Fate: seen.Fate, Unsent: seen.Unsent, LostAt: blamed(seen.LostAt), Seen: seen.Seen, After: seen.After, Place: seen.Place, Kept: seen.Kept, Sent: seen.Sent, Altered: seen.Altered}
	if len(seen.Ranges) > 1 || len(seen.Ranges) == 1 && seen.Ranges[0][0] > 0 {
		finding.Ranges = seen.Ranges
	}
	if seen.After != nil && seen.KeptAfter != nil && *seen.KeptAfter != *seen.After {
		finding.KeptAfter = seen.KeptAfter
	}
	if seen.Screen != nil {
		finding.OnScreen, finding.Shown, finding.AtApproval = seen.OnScreen, seen.Screen.Shown, seen.Screen.AtApproval
	}
	return finding
}

type toolFinding struct {
	Offered   string   `json:"offered"`
	LostAt    string   `json:"lostAt,omitempty"`
	Name      *string  `json:"name,omitempty"`
	LandsOn   *string  `json:"landsOn,omitempty"`
	Lost      []string `json:"schemaLost,omitempty"`
	Gained    []string `json:"schemaGained,omitempty"`
	Erased    []string `json:"schemaErased,omitempty"`
	ChangedAt []string `json:"schemaChangedAt,omitempty"`
}

// mediaFinding leaves out the size as it arrived, which depends on the platform's encoder.
type mediaFinding struct {
	Fate    result.Fate         `json:"fate"`
	Unsent  result.UnsentReason `json:"unsent,omitempty"`
	LostAt  string              `json:"lostAt,omitempty"`
	AsText  bool                `json:"asText"`
	Seen    bool                `json:"seen"`
	Altered bool                `json:"altered,omitempty"`
}

type rejectionFinding struct {
	Rule   string `json:"rule"`
	Detail string `json:"detail"`
}

func subjects(o *result.Observed, add func(subject string, value any)) {
	conversation("", result.SubagentSeen{Markers: o.Markers, Tools: o.Tools, Skills: o.Skills, Steps: o.Steps}, add)
	for label, subagent := range o.Subagents {
		conversation(label+": ", subagent, add)
	}
	add("tools", o.ToolCounts)
	if o.SkillCounts != nil {
		add("skills", o.SkillCounts)
	}
	for path, seen := range o.Texts {
		add("text "+path, textOf(seen))
	}
	for path, seen := range o.Media {
		add("media "+path, mediaFinding{seen.Fate, seen.Unsent, blamed(seen.LostAt), seen.AsText, seen.Seen, seen.Altered})
	}
	for name, server := range o.Servers {
		add("server "+name, map[string]string{"protocolVersion": server.ProtocolVersion})
		if server.Acts() {
			add("actions "+name, actionsOf(server))
		}
	}
	for path, number := range o.Numbers {
		if number.Rounded {
			add("rounded "+path, number.Got)
		}
	}
	if ends := callEnds(o.Calls); ends != nil {
		add("call ends", ends)
	}
	if len(o.Calls) > 0 {
		calls := make([]string, len(o.Calls))
		for i, call := range o.Calls {
			calls[i] = fmt.Sprintf("%s/%s %s", call.Server, call.Tool, call.Arguments)
		}
		add("calls", calls)
	}
	if o.Person != nil {
		for path, shown := range o.Person.Arguments {
			if shown != nil {
				add("argument "+path, map[string]int{"shown": shown.Shown, "atApproval": shown.AtApproval})
			}
		}
	}
	var rejected []rejectionFinding
	for _, rejection := range o.Rejected {
		rejected = append(rejected, rejectionFinding{rejection.Rule, rejection.Detail})
	}
	if rejected != nil {
		add("rejected", rejected)
	} else if o.Rejected == nil {
		add("limits", "not checked")
	}
	// The error is the app's own text.
	if o.Crash != nil {
		add("crash", map[string]string{"step": o.Crash.Step})
	}
}

// actionsFinding leaves out how often an app asks for metadata or repeats a handshake, which depends on timing.
type actionsFinding struct {
	Started string   `json:"started,omitempty"` // never, once or again
	Answers []string `json:"answers,omitempty"`
	Skipped []string `json:"skipped,omitempty"`
	Login   *string  `json:"login,omitempty"`
	Refresh bool     `json:"refreshes,omitempty"`
}

func actionsOf(server result.ServerSeen) actionsFinding {
	finding := actionsFinding{Skipped: server.Skipped, Login: server.Login, Refresh: slices.Contains(server.Auth, "refresh")}
	if server.Starts != nil {
		finding.Started = []string{"never", "once", "again"}[min(*server.Starts, 2)]
	}
	for _, answer := range server.Answers {
		finding.Answers = append(finding.Answers, answer.Method+": "+answer.Outcome())
	}
	return finding
}

// callEnds says how each call ended, or is nil if all were simply answered.
func callEnds(calls []result.Call) []string {
	ends := make([]string, len(calls))
	for i, call := range calls {
		ends[i] = call.End()
	}
	if !slices.ContainsFunc(calls, result.Call.IsNotable) {
		return nil
	}
	return ends
}

func conversation(prefix string, seen result.SubagentSeen, add func(string, any)) {
	for name, marker := range seen.Markers {
		finding := textOf(marker.TextSeen)
		finding.LargestWhole = marker.LargestWhole
		finding.Gone = marker.Seen && len(marker.Present) > 0 && !marker.Present[len(marker.Present)-1]
		add(prefix+"marker "+name, finding)
	}
	for ref, tool := range seen.Tools {
		finding := toolFinding{Offered: tool.Offered, LostAt: blamed(tool.LostAt), Name: tool.Name, LandsOn: tool.LandsOn}
		if tool.Schema != nil {
			finding.Lost, finding.Gained, finding.Erased, finding.ChangedAt = tool.Schema.Lost, tool.Schema.Gained, tool.Schema.Erased, tool.Schema.ChangedAt
		}
		add(prefix+"tool "+ref, finding)
	}
	for ref, skill := range seen.Skills {
		add(prefix+"skill "+ref, skill)
	}
	if len(seen.Steps) > 0 {
		add(prefix+"steps", seen.Steps)
	}
}
