package result

import (
	"cmp"
	"slices"
	"strings"
)

// AuditFormat is the version of the audit.json that this release writes.
const AuditFormat = 1

// Audit is what each app makes of a real server or of several together, and of a project's files.
type Audit struct {
	Format int `json:"format"`
	Method int `json:"method,omitempty"`
	// Server is the name that the apps knew it by, which starts each path in the study's results.
	// If there are several, it is "" and Servers lists them. Each Path and Tool then starts with its server's name and a slash.
	Server  string        `json:"server"`
	Servers []AuditServer `json:"servers,omitempty"`
	// Skipped are the servers of a config that could not be recorded.
	Skipped []SkippedServer `json:"skipped,omitempty"`
	// WithheldCalls counts the recorded calls that a site leaves out. Its runs end before the first of them.
	WithheldCalls int `json:"withheldCalls,omitempty"`
	// ToolCount counts the tools that any of the apps was given. StartupMillis is the slowest server's.
	ToolCount     int   `json:"toolCount"`
	StartupMillis int64 `json:"startupMillis"`
	// Off lists the rules that were switched off.
	Off []string `json:"off,omitempty"`

	Agents []AuditAgent `json:"agents"`
	// SDKs names those of the apps that a program drove.
	SDKs []string `json:"sdks,omitempty"`
	// Outcomes says whether each tool works in each app. It is nil in an audit of method 1.
	Outcomes []ToolOutcome `json:"outcomes"`
	// Findings are the audit's advice, worst first. They have nothing to do with a study's findings file.
	Findings []Finding `json:"findings"`
	// Losses has everything that the rules of that severity found. It can be nil in an audit of method 1.
	Losses []AuditLoss `json:"losses"`
	// Gate is nil unless there was a baseline, and Fixes unless they were tried.
	Gate  *Gate  `json:"gate,omitempty"`
	Fixes *Fixes `json:"fixes,omitempty"`

	Tools []AuditTool `json:"tools"`
	Texts []AuditText `json:"texts"`
	// Results has each recorded result that an app was given.
	Results []AuditResult `json:"results,omitempty"`
	// Workspace is nil unless a project was audited.
	Workspace *AuditWorkspace `json:"workspace,omitempty"`
	// Titles has the apps' real names, for a page. It is not stored.
	Titles map[string]string `json:"-"`
}

// Working is how well a tool works in an app.
type Working string

// The degrees, worst first.
const (
	ToolIsBroken   Working = "broken" // the model cannot use it
	WorksWithLess  Working = "less"   // the model gets less than the server gives, or can do less than it takes
	ToolIsUntold   Working = "untold" // there is no telling
	ToolIsWithheld Working = "hidden" // the app keeps it from the model, as the server asks
	ToolWorks      Working = "works"
)

// Workings lists the degrees, worst first.
func Workings() []Working {
	return []Working{ToolIsBroken, WorksWithLess, ToolIsUntold, ToolIsWithheld, ToolWorks}
}

// ToolOutcome is the verdict on one tool in one app.
type ToolOutcome struct {
	App     string  `json:"app"`
	Version string  `json:"version"`
	Tool    string  `json:"tool"`
	Working Working `json:"outcome"`
	// Why is "" for a tool that works with no reservation.
	Why string `json:"why,omitempty"`
	// Tokens estimates its definition as the app sent it, and is 0 if none was sent.
	Tokens int `json:"tokens"`
	// Called says that the audit had a recorded call of it. Without one, the verdict is on its definition alone.
	Called bool `json:"called"`
}

// AuditResult is one result in one app.
type AuditResult struct {
	App     string `json:"app"`
	Version string `json:"version"`
	Path    string `json:"path"`
	ToolResultSeen
}

// ServerPath is the Path of a loss of the whole server.
const ServerPath = "server"

// AuditServer is one of several servers.
type AuditServer struct {
	Name          string `json:"name"`
	ToolCount     int    `json:"toolCount"`
	StartupMillis int64  `json:"startupMillis"`
}

// SkippedServer is a server that is missing from an audit, and why.
type SkippedServer struct {
	Name  string `json:"name"`
	Cause string `json:"cause"`
}

// AuditAgent is one app, and the run that it is judged on.
type AuditAgent struct {
	App     string `json:"app"`
	Version string `json:"version"`
	// Released is that version's day, or "".
	Released string `json:"released,omitempty"`
	// Library is that of Facts.
	Library string `json:"library,omitempty"`
	// Run is the last of the app's runs. If a tool or a result ended the app, it is one without that.
	Run    string `json:"run"`
	Status Status `json:"status"`
	Cause  string `json:"cause,omitempty"`
	// Tokens are estimates. Its Results are by tool. It is nil unless the status is OK.
	Tokens *Tokens `json:"tokens"`
	// Through is nil unless the app was also run through gateways.
	Through *AuditThrough `json:"through,omitempty"`
}

// AuditThrough is an app's run through the gateways. Losses counts what it loses on top of the direct run.
type AuditThrough struct {
	Gateways string `json:"gateways"`
	Run      string `json:"run"`
	Status   Status `json:"status"`
	Cause    string `json:"cause,omitempty"`
	Losses   int    `json:"losses"`
}

// Series is the app with its major version, such as "app@2".
func (a AuditAgent) Series() string {
	major, _, _ := strings.Cut(a.Version, ".")
	return a.App + "@" + major
}

// AuditText is one string in one app. Lengths are in code points.
type AuditText struct {
	App     string `json:"app"`
	Version string `json:"version"`
	// Path is as in a marker, without the server's name.
	Path   string   `json:"path"`
	Sent   int      `json:"sent"`
	Kept   int      `json:"kept"`
	Ranges [][2]int `json:"ranges"`
	Fate   Fate     `json:"fate"`
	// FirstLost is the first sentence that a cut damages.
	FirstLost string `json:"firstLost,omitempty"`
	// Unneeded says that the model need not get this string: its tool is
	// for the app alone, or it is in a definition that nothing refers to.
	Unneeded bool `json:"unneeded,omitempty"`
	// Shown is how much the person saw of it in the terminal, and AtApproval how much while asked to approve a call.
	// They are nil if there is no telling, and for all but the instructions and the strings of tools that were called.
	Shown      *int `json:"shown,omitempty"`
	AtApproval *int `json:"atApproval,omitempty"`
}

// The fates of a tool. A prefix for the server is no renaming.
const (
	ToolKept    = "kept"
	ToolRenamed = "renamed"
	ToolMerged  = "merged"
	ToolDropped = "dropped"
	// ToolWithheld is kept from the model because the server asks for that.
	ToolWithheld = "withheld"
	// ToolFlagged was dropped in this run, and the app's remote flags decide whether it is.
	ToolFlagged = "flagged"
)

// AuditTool is one tool in one app.
type AuditTool struct {
	App     string `json:"app"`
	Version string `json:"version"`
	Tool    string `json:"tool"`
	Fate    string `json:"fate"`
	ToolSeen
}

// Severity is how much a finding matters.
type Severity string

// The severities, worst first. Only a loss fails an audit.
const (
	Loss    Severity = "loss"
	Warning Severity = "warning"
	Hint    Severity = "hint"
	Info    Severity = "info"
)

// Finding is one piece of advice.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Summary  string   `json:"summary"`
	Evidence []string `json:"evidence"`
	// Fix is "" for information.
	Fix string `json:"fix,omitempty"`
}

// Label is how reports name a release: by its app, with the version if the audit has several.
func (a *Audit) Label(app, version string) string {
	if slices.ContainsFunc(a.Agents, func(other AuditAgent) bool { return other.App == app && other.Version != version }) {
		return a.Release(app, version)
	}
	return a.Name(app)
}

// Name is an app's real name if the audit has Titles, and else its recipe's.
func (a *Audit) Name(app string) string { return cmp.Or(a.Titles[app], app) }

// Release is an app's name with a version.
func (a *Audit) Release(app, version string) string { return a.Name(app) + " " + version }

// Untold lists the apps for which there is no telling, directly or through the gateways. One that could reach none of the servers has lost them, and is not listed.
func (a *Audit) Untold() (agents []AuditAgent) {
	for _, agent := range a.Agents {
		lost := 0
		for _, loss := range a.Losses {
			if loss.Kind == LostServer && loss.App == agent.App && loss.Version == agent.Version {
				lost++
			}
		}
		if agent.Status != OK && lost < max(1, len(a.Servers)) {
			agents = append(agents, agent)
		} else if through := agent.Through; agent.Status == OK && through != nil && through.Status != OK {
			agent.Run, agent.Status, agent.Cause = through.Run, through.Status, "through "+through.Gateways+": "+through.Cause
			agents = append(agents, agent)
		}
	}
	return agents
}

// Overall is Fail if an app lost something that no baseline accepts, or broke a token budget.
// Otherwise it is Inconclusive if there is no telling for an app, or if a server was skipped.
func (a *Audit) Overall() Verdict {
	failed := slices.ContainsFunc(a.Findings, func(finding Finding) bool { return finding.Severity == Loss })
	if a.Gate != nil {
		failed = len(a.Gate.Overspent) > 0 || slices.ContainsFunc(a.Losses, func(loss AuditLoss) bool { return !loss.Accepted })
	}
	switch {
	case failed:
		return Fail
	case len(a.Untold())+len(a.Skipped) > 0:
		return Inconclusive
	}
	return Pass
}
