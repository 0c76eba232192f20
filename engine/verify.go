package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/store/site"
	"github.com/dyetrace/dyetrace/engine/internal/store/upgrade"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Verification is what checking a site found.
type Verification struct {
	// Hashes are the files against the manifest. Data is the results, the audit and the histories against the
	// evidence. Pages are what a reader sees against that data.
	Hashes, Data, Pages Checked
	// Corrections are values that differ as the method which the site names is known to have misread them. They should not be quoted.
	Corrections []string
	// Results are derived from the site's evidence; those of an atlas have all its runs and verdicts. They are nil if it cannot be read.
	Results *result.Results
}

// Checked is the outcome for one part of a site.
type Checked struct {
	// Differences are the ways in which it is not sound. Unchecked says, in sentences, what could not be checked.
	Differences, Unchecked []string
}

func (c *Checked) differs(lines ...string) { c.Differences = append(c.Differences, lines...) }

func (c *Checked) cannotCheck(sentences ...string) {
	c.Unchecked = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Unchecked, sentences))))
}

// Verdict is Fail if anything differs, and Pass only if everything was checked.
func (v Verification) Verdict() result.Verdict {
	switch {
	case len(v.Hashes.Differences)+len(v.Data.Differences)+len(v.Pages.Differences) > 0:
		return result.Fail
	case len(v.Data.Unchecked)+len(v.Pages.Unchecked) > 0:
		return result.Inconclusive
	}
	return result.Pass
}

// Verify checks the hashes of a site or an atlas, and derives every observation, verdict and page again from its evidence.
func Verify(dir string, options VerifyOptions) (v Verification, err error) {
	manifest, err := site.ReadManifest(dir)
	if err != nil {
		return v, err
	}
	v.Hashes.Differences, err = manifest.Check(dir)
	if err != nil {
		return v, err
	}
	if manifest.Atlas != nil {
		err = v.checkAtlas(dir, manifest, options)
	} else {
		err = v.derive(dir, manifest, options)
	}
	if err != nil && len(v.Hashes.Differences) > 0 {
		// An edit that the hashes show explains why the rest cannot be read.
		return Verification{Hashes: v.Hashes, Data: Checked{Differences: []string{err.Error()}}, Pages: Checked{Unchecked: []string{"They need the data."}}}, nil
	}
	return v, err
}

// compare adds a line to a list for each place at which a file differs from what the evidence gives.
func compare(list *[]string, file string, stated, derived jsondoc.Doc) {
	jsondoc.Compare(stated, derived, func(path, stated, derived string) {
		*list = append(*list, fmt.Sprintf("%s: %s is %s, but the evidence gives %s", file, path, excerpt.Start(stated, 80), excerpt.Start(derived, 80)))
	})
}

func (v *Verification) derive(dir string, manifest *site.Manifest, options VerifyOptions) error {
	s, err := Open(dir)
	if err != nil {
		return err
	}
	stated, err := s.Results()
	if err != nil {
		return err
	}
	derived, err := s.Check(nil)
	if err != nil {
		return err
	}
	corrected := stated
	if stated.Method < result.Method {
		// Anyone can name an earlier method, so nothing that only it would explain counts as checked.
		v.Data.cannotCheck("The results name an earlier method, which this release cannot repeat. Publish them again with this one.")
		upgrade.Complete(stated, derived)
		corrected = upgrade.Correct(s.own, stated, derived)
		compare(&v.Corrections, resultsdir.ResultsName, keyed(stated), keyed(corrected))
	}
	compare(&v.Data.Differences, resultsdir.ResultsName, keyed(corrected), keyed(derived))
	if stated.Method >= result.Method && len(v.Data.Differences) == 0 {
		v.compareWording(resultsdir.ResultsName, stated, derived, manifest.Generator == options.Generator)
	}
	if s.own.Digest() != s.folder.Request.Digest {
		v.Data.differs("the study is not the one that was run")
	}
	designs, err := s.checkDesigns()
	if err != nil {
		return err
	}
	v.Data.differs(designs...)
	v.Results = derived
	return errors.Join(v.deriveAudit(s, stated, manifest.Generator == options.Generator), v.checkPage(s, manifest, options))
}

// compareWording compares all of a file whose measurements agree. Another release may word reasons and advice otherwise.
func (v *Verification) compareWording(file string, stated, derived any, isOwn bool) {
	var differences []string
	compare(&differences, file, jsondoc.Of(stated), jsondoc.Of(derived))
	if isOwn {
		v.Data.differs(differences...)
	} else if len(differences) > 0 {
		v.Data.cannotCheck("The measurements in " + file + " agree, but its reasons or advice are not in this release's words.")
	}
}

// deriveAudit holds a site's audit, if it has one, against its results.
func (v *Verification) deriveAudit(s *Stored, stated *result.Results, isOwn bool) error {
	audit, err := s.Audit()
	if audit == nil || err != nil {
		return err
	}
	derived, err := reassess(s.own, v.Results, audit)
	if err != nil {
		return err
	}
	statedWords, derivedWords := jsondoc.Of(audit), jsondoc.Of(derived)
	audit.Findings, derived.Findings = losses(audit), losses(derived)
	if stated.Method >= result.Method {
		if compare(&v.Data.Differences, resultsdir.AuditName, jsondoc.Of(audit), jsondoc.Of(derived)); len(v.Data.Differences) == 0 {
			v.compareWording(resultsdir.AuditName, statedWords, derivedWords, isOwn)
		}
		return nil
	}
	// An earlier audit must follow from the results that it states, whose corrections are listed already.
	again, err := reassess(s.own, stated, audit)
	if err != nil {
		return err
	}
	again.Findings = losses(again)
	compare(&v.Corrections, resultsdir.AuditName, jsondoc.Of(map[string]any{"losses": rulesOf(audit)}), jsondoc.Of(map[string]any{"losses": rulesOf(derived)}))
	upgrade.CorrectAudit(audit, again)
	compare(&v.Data.Differences, resultsdir.AuditName, jsondoc.Of(audit), jsondoc.Of(again))
	return nil
}

// losses leaves the wording out of an audit's losses, and returns the rules that found them.
func losses(audit *result.Audit) (findings []result.Finding) {
	for i := range audit.Losses {
		audit.Losses[i].Cause, audit.Losses[i].Fix = "", ""
	}
	for _, finding := range audit.Findings {
		if finding.Severity == result.Loss {
			findings = append(findings, result.Finding{Rule: finding.Rule})
		}
	}
	return findings
}

func rulesOf(audit *result.Audit) string {
	var rules []string
	for _, finding := range audit.Findings {
		rules = append(rules, finding.Rule)
	}
	return cmp.Or(strings.Join(rules, ", "), "none")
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
		"title": results.Title, "question": results.Question, "shard": results.Shard, "scenarios": results.Scenarios, "dependencies": results.Dependencies,
		"programs": results.Programs,
		"run":      runs, "expectation": verdicts, "count": []int{len(results.Runs), len(results.Expectations)},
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
		c, err = s.capture(job.ID())
		if err != nil {
			return nil, err
		}
		jsondoc.Compare(jsondoc.Of(c.Design), jsondoc.Of(job.Scenario.Design(job.Agent)), func(path, _, _ string) {
			differences = append(differences, fmt.Sprintf("%s/%s.json: %s is not what the study gives", resultsdir.CapturesName, job.ID(), path))
		})
	}
	return differences, nil
}
