package assess

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/dyetrace/dyetrace/engine/result"
)

// The ranks of the changes between two audits, worst first. A new loss ranks by its kind, before all these.
const (
	rankLosesMore = iota + 10
	rankUntold
	rankCostsMore
	rankRegained
	rankCostsLess
	rankOther
)

// differ collects the changes. Apps that share one get one line.
type differ struct {
	before, after *result.Audit
	changes       []rankedChange
	index         map[result.Change]int
}

type rankedChange struct {
	result.Change
	rank int
}

// Diff says what each app loses, regains and costs in one audit compared with another, worst first.
func Diff(before, after *result.Audit) (changes []result.Change) {
	d := &differ{before: before, after: after, index: map[result.Change]int{}}
	unpaired := slices.Clone(before.Agents)
	counterparts := map[string]result.AuditAgent{}
	// Each release is compared with the same release in the other audit. Failing that, it is compared with one of the
	// same major version, or else with any release of its app.
	for _, key := range []func(result.AuditAgent) string{
		func(a result.AuditAgent) string { return a.App + "@" + a.Version }, result.AuditAgent.Series, func(a result.AuditAgent) string { return a.App },
	} {
		for _, agent := range after.Agents {
			at := slices.IndexFunc(unpaired, func(earlier result.AuditAgent) bool { return key(earlier) == key(agent) })
			if _, paired := counterparts[agent.Run]; !paired && at >= 0 {
				counterparts[agent.Run], unpaired = unpaired[at], slices.Delete(slices.Clone(unpaired), at, at+1)
			}
		}
	}
	for _, agent := range after.Agents {
		if earlier, paired := counterparts[agent.Run]; paired {
			d.compare(earlier, agent)
		} else {
			d.add(rankOther, after.Label(agent.App, agent.Version), result.Change{Subject: "is only in the second audit"})
		}
	}
	for _, agent := range unpaired {
		d.add(rankOther, before.Label(agent.App, agent.Version), result.Change{Subject: "is only in the first audit"})
	}
	for _, skipped := range after.Skipped {
		d.add(rankUntold, "", result.Change{Subject: fmt.Sprintf("no telling for the server %s: %s", skipped.Name, skipped.Cause)})
	}
	slices.SortStableFunc(d.changes, func(a, b rankedChange) int { return cmp.Compare(a.rank, b.rank) })
	for _, change := range d.changes {
		changes = append(changes, change.Change)
	}
	return changes
}

func (d *differ) add(rank int, app string, change result.Change) {
	if at, known := d.index[change]; known {
		d.changes[at].Agent += ", " + app
		return
	}
	d.index[change] = len(d.changes)
	change.Agent = app
	d.changes = append(d.changes, rankedChange{change, rank})
}

func (d *differ) compare(earlier, now result.AuditAgent) {
	app := d.after.Label(now.App, now.Version)
	if earlier.Version != now.Version {
		d.add(rankOther, app, result.Change{Subject: "version", Before: earlier.Version, After: now.Version})
	}
	switch untoldBefore, untoldNow := isUntold(d.before, earlier), isUntold(d.after, now); {
	case untoldNow:
		d.add(rankUntold, app, result.Change{Subject: "no telling in the second audit: " + now.Cause})
	case untoldBefore:
		d.add(rankUntold, app, result.Change{Subject: "no telling in the first audit: " + earlier.Cause})
	default:
		d.compareLosses(app, viewOf(d.before, earlier), viewOf(d.after, now))
	}
	if earlier.Tokens != nil && now.Tokens != nil {
		d.compareTokens(app, "tokens up front", earlier.Tokens.Upfront, now.Tokens.Upfront)
		d.compareTokens(app, "tokens with all tools found", earlier.Tokens.Upfront+earlier.Tokens.Found, now.Tokens.Upfront+now.Tokens.Found)
		for _, tool := range slices.Sorted(maps.Keys(now.Tokens.Results)) {
			if was, called := earlier.Tokens.Results[tool]; called {
				d.compareTokens(app, "tokens of the result of "+tool, was, now.Tokens.Results[tool])
			}
		}
	}
}

func isUntold(audit *result.Audit, agent result.AuditAgent) bool {
	return slices.ContainsFunc(audit.Untold(), func(other result.AuditAgent) bool { return other.Run == agent.Run })
}

// appView is one app's part of an audit.
type appView struct {
	losses []result.AuditLoss
	// lost is by lossKey.
	lost      map[string]result.AuditLoss
	lostTools map[string]bool
	// collisions counts the losses of each name. It is no change if another tool of that name is lost this time.
	collisions map[string]int
	tools      []string
	// given has the paths of the texts and the names of the tools that the app was given.
	given map[string]bool
	off   []string
	// judged has the tools whose working was judged, and says whether each was called. It is empty for an audit of method 1.
	judged     map[string]bool
	hasProject bool
}

// lossKey is a loss's path. A refused request and a crash can share theirs with another loss, so they have their kind too.
func lossKey(l result.AuditLoss) string {
	if l.Kind == result.RefusedRequest || l.Kind == result.EndsApp {
		return string(l.Kind) + " " + l.Path
	}
	return l.Path
}

func viewOf(audit *result.Audit, agent result.AuditAgent) appView {
	v := appView{lost: map[string]result.AuditLoss{}, lostTools: map[string]bool{}, collisions: map[string]int{}, given: map[string]bool{}, off: audit.Off, judged: map[string]bool{}}
	for _, outcome := range audit.Outcomes {
		v.judged[outcome.Tool] = outcome.Called
	}
	for _, l := range audit.Losses {
		if l.App == agent.App && l.Version == agent.Version {
			v.losses, v.lost[lossKey(l)] = append(v.losses, l), l
			v.collisions[l.Collision]++
			v.lostTools[l.Tool] = v.lostTools[l.Tool] || l.Kind == result.LostTool || l.Kind == result.EndsApp && !l.OfResult
		}
	}
	for _, text := range audit.Texts {
		v.given[text.Path] = v.given[text.Path] || text.App == agent.App && text.Version == agent.Version && !text.Unneeded
	}
	if v.hasProject = audit.Workspace != nil; v.hasProject {
		for _, file := range audit.Workspace.Files {
			v.given[file.Path], v.given[strings.TrimSuffix(file.Path, "body")+"description"] = true, true
		}
	}
	for _, tool := range audit.Tools {
		if tool.App == agent.App && tool.Version == agent.Version {
			v.tools, v.given[tool.Tool] = append(v.tools, tool.Tool), true
		}
	}
	return v
}

// hides reports whether the view cannot show a loss, because it has no project, its rule is off or newer than the audit, its
// tool was not called, or its whole tool or server is lost.
func (v appView) hides(l result.AuditLoss) bool {
	isNewRule := slices.Contains([]string{ruleProvider, ruleCrash, ruleArguments, ruleResultCut, ruleResultBlock}, l.Rule)
	if wasCalled, isJudged := v.judged[l.Tool]; isNewRule && len(v.judged) == 0 || l.OfResult && isJudged && !wasCalled {
		return true
	}
	if l.Run != "" && l.Kind != result.EndsApp {
		return !v.hasProject || slices.Contains(v.off, l.Rule)
	}
	server, _, _ := strings.Cut(l.Path, "/")
	return slices.Contains(v.off, l.Rule) || v.lostTools[l.Tool] ||
		v.lost[result.ServerPath].Kind == result.LostServer || v.lost[server+"/"+result.ServerPath].Kind == result.LostServer
}

func (d *differ) compareLosses(app string, before, after appView) {
	for _, l := range after.losses {
		switch was, known := before.lost[lossKey(l)]; {
		case before.collisions[l.Collision] >= after.collisions[l.Collision] && l.Collision != "":
		case !known && before.hides(l):
			d.add(rankOther, app, result.Change{Subject: fmt.Sprintf("loses %s, which the first audit could not show: %s", l.Path, l.Cause)})
		case !known || was.Kind != l.Kind && l.Kind != result.CutText:
			d.add(slices.Index(result.LossKinds(), l.Kind), app, result.Change{Subject: fmt.Sprintf("now loses %s%s: %s", partOf(l), l.Path, l.Cause)})
		case l.IsCut() && l.Sent-l.Kept != was.Sent-was.Kept:
			rank := rankRegained
			if l.Sent-l.Kept > was.Sent-was.Kept {
				rank = rankLosesMore
			}
			d.add(rank, app, result.Change{Subject: "characters lost of " + l.Path, Before: comma(was.Sent - was.Kept), After: comma(l.Sent - l.Kept)})
		}
	}
	for _, was := range before.losses {
		switch _, still := after.lost[lossKey(was)]; {
		case still || after.hides(was):
		case after.collisions[was.Collision] >= before.collisions[was.Collision] && was.Collision != "":
		case (was.Sent > 0 || was.Kind == result.LostSkill) && !was.OfResult && !after.given[was.Path] || was.Tool != "" && !after.given[was.Tool]:
			d.add(rankRegained, app, result.Change{Subject: "no longer loses " + was.Path + ", which is no longer there"})
		default:
			d.add(rankRegained, app, result.Change{Subject: "regains " + was.Path})
		}
	}
	if len(before.tools) > 0 && len(after.tools) > 0 {
		d.compareTools(app, "is no longer given the tool ", before, after)
		d.compareTools(app, "is given the new tool ", after, before)
	}
}

// compareTools notes the tools of one view that the other lacks.
func (d *differ) compareTools(app, phrase string, one, other appView) {
	for _, tool := range one.tools {
		if !other.given[tool] {
			d.add(rankOther, app, result.Change{Subject: phrase + tool})
		}
	}
}

func partOf(l result.AuditLoss) string {
	if l.IsCut() {
		return comma(l.Sent-l.Kept) + " characters of "
	}
	return ""
}

func (d *differ) compareTokens(app, subject string, before, after int) {
	rank := rankCostsLess
	if after > before {
		rank = rankCostsMore
	}
	if after != before {
		d.add(rank, app, result.Change{Subject: subject, Before: "~" + comma(before), After: fmt.Sprintf("~%s (%+d)", comma(after), after-before)})
	}
}

func comma(n int) string { return humanize.Comma(int64(n)) }
