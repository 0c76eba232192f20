package reports

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// methodView says how the runs were made, from their own facts.
type methodView struct {
	// Brief is the same in a few words.
	Brief     []string
	Sentences []string
	Setups    []setupRow
	Programs  []program
	Limits    []string
	Reproduce string
	// Files are links to the files beside a published page.
	Files []fileLink
	// Archive is nil if the site has none.
	Archive   *fileLink
	Generator string
}

// setup is what a set of runs have in common.
type setup struct {
	Agent, App, Version, Released, Package, Integrity, Runtime, Through, Model, Isolation string
	Mode                                                                                  result.Mode
}

type setupRow struct {
	setup
	Runs int
}

type fileLink struct{ Name, URL string }

func newMethodView(page *result.Page, base string) methodView {
	v := methodView{Programs: programs(page.Results), Limits: caveats(page.Results), Reproduce: page.Reproduce, Generator: page.Generator}
	var dates, apps []string
	modes, isolations, sealed := map[result.Mode]int{}, map[string]int{}, map[string]int{}
	made, inTerminal := 0, 0
	for _, run := range page.Results.Runs {
		if run.Status == result.NotLive {
			continue
		}
		made++
		modes[run.Mode]++
		isolations[run.Isolation]++
		if run.Visible == result.Sealed {
			sealed[run.Isolation]++
		}
		if run.Interface == result.Terminal {
			inTerminal++
		}
		if run.Date != "" {
			dates = append(dates, run.Date)
		}
		apps = append(apps, run.App+"@"+run.Version)
		v.count(setup{run.Agent, cmp.Or(page.Titles[run.App], run.App), run.Version, run.Released, run.Package, run.Integrity, run.Runtime, run.Through, run.Model, confinement(run.Facts), run.Mode})
	}
	slices.Sort(apps)
	v.Brief = []string{Count(len(slices.Compact(apps)), "app release"), Count(made, "run")}
	if n := modes[result.Scripted]; n > 0 {
		v.Brief = append(v.Brief, "scripted model")
		v.say("In %s the real app talked to stub MCP servers, and a script stood in for its model. A proxy recorded each request that the app sent.", Count(n, "run"))
	}
	if n := modes[result.Live]; n > 0 {
		v.Brief = append(v.Brief, "live model")
		v.say("In %s the real app talked to stub MCP servers and to a live model, through a recording proxy.", Count(n, "run"))
	}
	v.say("A text counts as seen only in a request of the app's main loop. Titles, routers, token counts and telemetry are left out. Lengths are in Unicode code points, and come from aligning what was sent with what was seen.")
	if n := len(slices.DeleteFunc(slices.Clone(page.Results.Runs), func(run result.Run) bool { return run.Gateways == nil })); n > 0 {
		v.say("In %s real gateways stood on the way, each in a sandbox of its own, and both sides of each were recorded.", Count(n, "run"))
	}
	if inTerminal > 0 {
		v.say("In %s the app ran in its own interface, on an emulated terminal of 120 columns and 40 rows. A text counts as on screen if the app drew it there with no key pressed to unfold or scroll.", Count(inTerminal, "run"))
	}
	if n := isolations["namespaces"]; n > 0 {
		v.say("In %s the app had a fresh home and its own user, network and process namespaces, so its traffic could reach only the proxy.", Count(n, "run"))
	}
	if n := sealed["namespaces"]; n > 0 {
		v.say("In %s the app could see no files but the system's programs and libraries, its own release and its scratch folder.", Count(n, "run"))
	}
	if n := isolations["landlock"]; n > 0 {
		v.say("In %s the app had a fresh home, and Landlock limited the TCP ports that it could use.", Count(n, "run"))
	}
	if n := sealed["landlock"]; n > 0 {
		v.say("In %s Landlock let the app open no files but the system's own, its release and its scratch folder.", Count(n, "run"))
	}
	if len(dates) > 0 {
		days := strings.Join(slices.Compact([]string{slices.Min(dates), slices.Max(dates)}), " to ")
		v.Brief = append(v.Brief, days)
		v.say("Date of the runs: %s (UTC).", days)
	}
	v.addLimits(page)
	v.addFiles(page, base)
	return v
}

// confinement is a run's isolation, and what its app could see if the run says.
func confinement(run result.Facts) string {
	if run.Visible == "" {
		return run.Isolation
	}
	return run.Isolation + " (" + string(run.Visible) + ")"
}

func (v *methodView) say(format string, args ...any) {
	v.Sentences = append(v.Sentences, fmt.Sprintf(format, args...))
}

func (v *methodView) count(s setup) {
	at := slices.IndexFunc(v.Setups, func(row setupRow) bool { return row.setup == s })
	if at < 0 {
		at, v.Setups = len(v.Setups), append(v.Setups, setupRow{setup: s})
	}
	v.Setups[at].Runs++
}

func (v *methodView) addLimits(page *result.Page) {
	results := page.Results
	limit := func(applies bool, text string) {
		if applies {
			v.Limits = append(v.Limits, text)
		}
	}
	has := func(status result.Status) bool {
		return slices.ContainsFunc(results.Runs, func(run result.Run) bool { return run.Status == status })
	}
	limit(true, "The results hold for these exact releases. Another release can differ.")
	limit(has(result.Error), "A run with an error proves nothing, not even that a text is absent.")
	limit(slices.ContainsFunc(results.Runs, func(run result.Run) bool { return run.Cause == result.NeedsLive }), "Runs that need a live model were skipped.")
	if audit := page.Audit; audit != nil && audit.WithheldCalls > 0 {
		limit(true, "The audit also made "+Count(audit.WithheldCalls, "tool call")+". The runs here end before that, so this page says nothing of any tool's result.")
	}
	limit(results.Shard != "", "These are only the runs of shard "+results.Shard+".")
	limit(len(page.Evidence) < len(results.Runs), fmt.Sprintf("This page holds the evidence of %s of %s. Bars, timelines and excerpts show one run each; tables and rates count all.", thousands(len(page.Evidence)), Count(len(results.Runs), "run")))
}

func (v *methodView) addFiles(page *result.Page, base string) {
	if page.Reproduce == "" {
		return
	}
	const mostFiles = 300
	files, _ := first(page.Files, mostFiles)
	switch {
	case base != "":
		files = []string{"index.html"}
	case len(files) == 0:
		files = []string{"study/", "captures/"}
	}
	for _, name := range slices.Concat([]string{"run.json", "results.json", "manifest.json"}, files) {
		v.Files = append(v.Files, fileLink{name, fileURL(base + name)})
	}
	if page.Archive != "" {
		v.Archive = &fileLink{page.Archive, fileURL(base + page.Archive)}
	}
}

func fileURL(path string) string { return (&url.URL{Path: path}).String() }
