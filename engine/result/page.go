package result

import "slices"

// Page is everything that the HTML report shows.
type Page struct {
	Results *Results
	// Evidence is for some of the runs, in their order: those that verdicts point at, and one of each scenario and agent.
	Evidence []*Evidence
	// Audit is nil for an ordinary study.
	Audit *Audit
	// Reproduce is the command that repeats a published study, and else "".
	// With it, the page links to results.json, manifest.json, study/ and captures/ beside it.
	Reproduce string
	// Files are the folder's files in study/ and captures/, as paths with slashes. A static host
	// may not list a folder, so the page links to each file. Without them it links to the folders.
	Files []string
	// Archive names the file beside a published page that holds its whole site. Generator is the version of the dyetrace that made it.
	Archive, Generator string
	// Titles has the real name of each app. One that it lacks goes by its recipe's name.
	Titles map[string]string
}

// Representative is the run that stands for the cell: the first valid one or, failing that, the first.
func (c Cell) Representative() *Run {
	if valid := c.Valid(); len(valid) > 0 {
		return valid[0]
	}
	return c.Runs[0]
}

// Only is the results of one scenario.
func (r *Results) Only(scenario string) *Results {
	part := *r
	part.Scenarios = slices.DeleteFunc(slices.Clone(r.Scenarios), func(s Scenario) bool { return s.Name != scenario })
	part.Expectations = slices.DeleteFunc(slices.Clone(r.Expectations), func(e Expectation) bool { return e.Scenario != scenario })
	part.Runs = slices.DeleteFunc(slices.Clone(r.Runs), func(run Run) bool { return run.Scenario != scenario })
	return &part
}
