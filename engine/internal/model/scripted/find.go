package scripted

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
	"github.com/dyetrace/dyetrace/engine/result"
)

// wanted lists the tools that a step names.
func (c *conversation) wanted(step script.Step) []*toolaccess.Target {
	server, key := step.Ref()
	return slices.DeleteFunc(slices.Clone(c.player.catalog.Targets), func(target *toolaccess.Target) bool {
		return target.Ref != step.Object && (target.Server != server || key != "*" || step.Verb != script.Find)
	})
}

func (c *conversation) findStep(ctx context.Context, step script.Step, end *capture.StepEnd) error {
	targets := c.wanted(step)
	if err := c.seek(ctx, targets, toolaccess.Defined, end); err != nil {
		return err
	}
	end.Outcome = script.Done
	matches := c.player.catalog.Matches(c.pending.Request)
	for _, target := range targets {
		switch match := matches[target]; {
		case !match.Own:
			outcome, err := c.outOfReach(target)
			if err != nil {
				return err
			}
			end.Outcome = outcome
		case match.Detail < toolaccess.Defined && end.Outcome == script.Done:
			end.Outcome = script.Failed
		}
	}
	return nil
}

// pursuit is how the search for one tool stands.
type pursuit struct {
	searches int
	// crowded says that its last search met the app's limit on output, which the other tools in it may have caused.
	crowded bool
}

// seek searches until the tools are shown in some detail, or each has had a second search, of its own.
// It fails if a tool is still missing after a result that the model cannot read.
func (c *conversation) seek(ctx context.Context, targets []*toolaccess.Target, detail toolaccess.Detail, end *capture.StepEnd) error {
	const mostSearches = 2
	pursuits := map[*toolaccess.Target]pursuit{}
	for _, target := range targets {
		end.Sought = append(end.Sought, target.Ref)
	}
	var last outcome
	for {
		matches := c.player.catalog.Matches(c.pending.Request)
		var fresh, again []toolaccess.Wanted
		for _, target := range targets {
			match, sought := matches[target], pursuits[target]
			wanted := toolaccess.Wanted{Target: target, Offered: match.Name, Missed: sought.searches > 0}
			switch {
			case match.Own && match.Detail >= detail && !sought.crowded || sought.searches > mostSearches:
			case sought.searches == mostSearches:
				// This is the tool that was searched for last.
				if c.way().Read(last.texts) == toolaccess.Unknown {
					return &result.Failure{
						Kind: result.BrokeOff, Message: fmt.Sprintf("the app answered the search for %s in a form that the scripted model cannot read", target.Ref),
						Output: excerpt.Start(strings.Join(last.texts, " "), 200), OutputIs: result.LastOutput,
					}
				}
				pursuits[target] = pursuit{searches: mostSearches + 1}
			case wanted.Missed:
				again = append(again, wanted)
			default:
				fresh = append(fresh, wanted)
			}
		}
		if len(fresh) == 0 {
			fresh = again[:min(1, len(again))]
		}
		if len(fresh) == 0 || !toolaccess.Searches(c.way()) {
			return nil
		}
		call, covered := c.way().Search(fresh)
		var err error
		last, err = c.act(ctx, call)
		if err != nil {
			return err
		}
		end.Last = last.id
		if len(last.waits) > 0 {
			end.Last = last.waits[len(last.waits)-1]
		}
		named := c.player.catalog.Matches(c.pending.Request)
		for _, tool := range fresh[:covered] {
			// A search that only brings a tool's name has not missed: the next one asks for it by that name.
			if tool.Offered == "" && named[tool.Target].Own && named[tool.Target].Detail == toolaccess.Named {
				delete(pursuits, tool.Target)
				continue
			}
			pursuits[tool.Target] = pursuit{pursuits[tool.Target].searches + 1, covered > 1 && c.way().Read(last.texts) == toolaccess.Cut}
		}
	}
}
