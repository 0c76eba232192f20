package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/capture"
	"github.com/dyetrace/dyetrace/engine/internal/folder"
	"github.com/dyetrace/dyetrace/engine/internal/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/site"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Verify checks a site's hashes, and derives every observation and verdict again
// from its evidence. It returns what differs, and the results if nothing does.
func Verify(dir string) (differences []string, _ *result.Results, _ error) {
	manifest, err := site.ReadManifest(dir)
	if err != nil {
		return nil, nil, err
	}
	if differences, err = manifest.Check(dir); err != nil {
		return nil, nil, err
	}
	derived, results, err := derive(dir)
	if err != nil && len(differences) > 0 {
		// An edit that the hashes show explains why the rest cannot be read.
		return append(differences, err.Error()), nil, nil
	}
	return append(differences, derived...), results, err
}

func derive(dir string) (differences []string, _ *result.Results, _ error) {
	s, err := Open(dir)
	if err != nil {
		return nil, nil, err
	}
	stated, err := s.Results()
	if err != nil {
		return nil, nil, err
	}
	derived, err := s.Check(nil)
	if err != nil {
		return nil, nil, err
	}
	note := func(what string) func(path, stated, derived string) {
		return func(path, stated, derived string) {
			differences = append(differences, fmt.Sprintf("%s: %s is %.80s, but the evidence gives %.80s", what, path, stated, derived))
		}
	}
	jsondoc.Compare(keyed(stated), keyed(derived), note(folder.ResultsName))
	if s.own.Digest() != s.folder.Request.Digest {
		differences = append(differences, "the study is not the one that was run")
	}
	designs, err := s.checkDesigns()
	if err != nil {
		return nil, nil, err
	}
	audit, err := s.Audit()
	if audit != nil && err == nil {
		var again *result.Audit
		if again, err = assess(s.own, derived, audit.StartupMillis, audit.Off); err == nil {
			// Advice is worded by the release that gives it; the measurements must agree.
			audit.Findings, again.Findings = losses(audit), losses(again)
			jsondoc.Compare(jsondoc.Of(audit), jsondoc.Of(again), note(folder.AuditName))
		}
	}
	return append(differences, designs...), derived, err
}

func losses(audit *result.Audit) (findings []result.Finding) {
	for _, finding := range audit.Findings {
		if finding.Severity == result.Loss {
			findings = append(findings, result.Finding{Rule: finding.Rule})
		}
	}
	return findings
}

// keyed is results with runs and verdicts by name, so that a difference names its place.
func keyed(results *result.Results) jsondoc.Doc {
	runs, verdicts := map[string]result.Run{}, map[string]result.Expectation{}
	for _, run := range results.Runs {
		runs[run.ID] = run
	}
	for _, e := range results.Expectations {
		// How a miss is worded may change between releases.
		e.Reason, e.Mismatches = "", nil
		verdicts[strings.Join([]string{e.Scenario, e.Agent, e.Name}, "/")] = e
	}
	return jsondoc.Of(map[string]any{
		"title": results.Title, "question": results.Question, "shard": results.Shard, "scenarios": results.Scenarios,
		"run": runs, "expectation": verdicts, "count": []int{len(results.Runs), len(results.Expectations)},
	})
}

// checkDesigns makes sure that each capture holds the servers and markers that the study gives.
func (s *Stored) checkDesigns() (differences []string, err error) {
	jobs, err := s.own.Plan(s.folder.Request.Selection)
	if err != nil {
		return nil, err
	}
	ids, err := s.IDs()
	if err != nil {
		return nil, err
	}
	for _, job := range slices.DeleteFunc(jobs, func(job study.Job) bool { _, found := slices.BinarySearch(ids, job.ID()); return !found }) {
		var c *capture.Capture
		if c, err = s.capture(job.ID()); err != nil {
			return nil, err
		}
		jsondoc.Compare(jsondoc.Of(c.Design), jsondoc.Of(job.Scenario.Design()), func(path, _, _ string) {
			differences = append(differences, fmt.Sprintf("%s/%s.json: %s is not what the study gives", folder.CapturesName, job.ID(), path))
		})
	}
	return differences, nil
}
