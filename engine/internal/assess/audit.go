// Package assess writes the study that shows what apps make of recorded
// servers, and turns its results into losses and advice for their authors.
package assess

import (
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Subject is some recorded servers and the runs of their study.
type Subject struct {
	// Servers have all that any of the apps was given.
	Servers []*declaration.Server
	// StartupMillis is by server.
	StartupMillis map[string]int64
	Script        []script.Step
	// Runs has the last run of each app on the servers or, if there are none, its first on the project.
	Runs []Run
	// Through has each app's run through the gateways, if the audit has any.
	Through []Run
	// Project may be nil.
	Project *Project
}

// Run is one app's run, with the servers as that app was given them.
type Run struct {
	result.Run
	Recipe  *recipe.Recipe
	Servers []*declaration.Server
	// Crashes are what the run leaves out, since each ended an earlier run of the app.
	Crashes []Crash
}

// release tells the app from the audit's others, whichever of its runs this is.
func (r Run) release() string { return r.App + "@" + r.Version }

// Assessment is an audit, and what its losses would take to mend.
type Assessment struct {
	*result.Audit
	Problems []Problem
}

// auditor applies the rules to one server.
type auditor struct {
	*Subject
	out    *result.Audit
	Server *declaration.Server
	// prefix starts each path and tool name. It is "" unless there are several servers.
	prefix string
	// visits has one for each run. valid are those in which the app asked for the tools.
	visits, valid []*visit
}

// Assess says what became of each string and tool, and applies the rules that are not off.
func Assess(subject Subject, off []string) Assessment {
	out := &result.Audit{
		Format: result.AuditFormat, Method: result.Method, Off: off,
		Outcomes: []result.ToolOutcome{}, Findings: []result.Finding{}, Losses: []result.AuditLoss{}, Tools: []result.AuditTool{}, Texts: []result.AuditText{},
	}
	for _, run := range subject.Runs {
		agent := result.AuditAgent{App: run.App, Version: run.Version, Released: run.Released, Library: run.Library, Run: run.ID, Status: run.Status, Cause: run.Cause}
		if run.Status == result.OK {
			agent.Tokens = subject.tokens(run.Observed.Tokens)
		}
		out.Agents = append(out.Agents, agent)
		if run.Program != "" && !slices.Contains(out.SDKs, run.App) {
			out.SDKs = append(out.SDKs, run.App)
		}
	}
	assessment := Assessment{Audit: out}
	var auditors []*auditor
	for _, server := range subject.Servers {
		auditors = append(auditors, newAuditor(&subject, server, out))
	}
	for i, run := range subject.Runs {
		var visits []*visit
		for _, a := range auditors {
			visits = append(visits, a.visits[i])
		}
		if visits != nil {
			findRefusals(visits)
			assessment.Problems = append(assessment.Problems, runProblems(run)...)
		}
	}
	for _, a := range auditors {
		for _, v := range a.visits {
			assessment.add(v, off)
		}
	}
	assessment.addThrough(subject, off)
	var projectVisits []*projectVisit
	if subject.Project != nil {
		projectVisits = subject.Project.add(out, subject.Runs, off)
	}
	for _, r := range Rules() {
		if !slices.Contains(off, r.ID) {
			assessment.apply(r, auditors, projectVisits)
		}
	}
	return assessment
}

// newAuditor also enters its server into the audit.
func newAuditor(subject *Subject, server *declaration.Server, out *result.Audit) *auditor {
	a := &auditor{Subject: subject, out: out, Server: server}
	described := result.AuditServer{Name: server.Name, ToolCount: len(server.Items[declaration.Tools]), StartupMillis: subject.StartupMillis[server.Name]}
	out.ToolCount, out.StartupMillis = out.ToolCount+described.ToolCount, max(out.StartupMillis, described.StartupMillis)
	if len(subject.Servers) == 1 {
		out.Server = server.Name
	} else {
		a.prefix, out.Servers = server.Name+"/", append(out.Servers, described)
	}
	for _, run := range subject.Runs {
		v := newVisit(run, declaration.Named(run.Servers, server.Name), a.prefix)
		a.visits = append(a.visits, v)
		if run.Status == result.OK && !v.refused {
			a.valid = append(a.valid, v)
		}
	}
	return a
}

// add enters what became of one server in one app.
func (a *Assessment) add(v *visit, off []string) {
	for _, text := range v.texts {
		a.Texts = append(a.Texts, text.AuditText)
	}
	for _, tool := range v.tools {
		a.Tools = append(a.Tools, tool.AuditTool)
	}
	for _, answer := range v.results {
		a.Results = append(a.Results, answer.AuditResult)
	}
	losses := v.losses()
	a.Outcomes = append(a.Outcomes, v.outcomes(losses)...)
	for _, l := range losses {
		if slices.Contains(off, l.Rule) {
			l.problem.Remedy = NoRemedy
		} else {
			a.Losses = append(a.Losses, l.AuditLoss)
		}
		a.Problems = append(a.Problems, l.problem)
	}
	a.Problems = append(a.Problems, v.flagProblems()...)
}

// apply adds a rule's advice, if the rule speaks of any server or of the project.
func (a *Assessment) apply(r Rule, auditors []*auditor, visits []*projectVisit) {
	finding := result.Finding{Rule: r.ID, Severity: r.Severity, Summary: r.Summary, Fix: r.Fix}
	switch {
	case r.Severity == result.Loss:
		finding.Evidence, finding.Fix = summariseLosses(a.Audit, r.ID)
	case projectChecks[r.ID] != nil:
		finding.Evidence = a.ofProject(projectChecks[r.ID], visits)
	case len(auditors) == 0:
	// These are about all servers together.
	case r.ID == ruleSharedName || r.ID == ruleUnchecked || r.ID == ruleGatewayPasses:
		finding.Evidence = r.check(auditors[0])
	default:
		for _, server := range auditors {
			for _, line := range r.check(server) {
				if len(auditors) > 1 {
					line = server.Server.Name + ": " + line
				}
				finding.Evidence = append(finding.Evidence, line)
			}
		}
	}
	if len(finding.Evidence) > 0 {
		a.Findings = append(a.Findings, finding)
	}
}

// tokens gives results by tool in place of by step.
func (s *Subject) tokens(byStep *result.Tokens) *result.Tokens {
	tokens := *byStep
	tokens.Results, tokens.Tools = map[string]int{}, nil
	for _, step := range s.Script {
		if step.Verb != script.Call {
			continue
		}
		tool := step.Object
		if len(s.Servers) == 1 {
			tool = strings.TrimPrefix(tool, s.Servers[0].Name+"/")
		}
		tokens.Results[tool] = max(tokens.Results[tool], byStep.Results[step.Label])
	}
	return &tokens
}
