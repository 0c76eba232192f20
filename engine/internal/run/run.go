// Package run makes one run. It joins the stub servers, the sandboxed app, any gateways, the proxy and
// the model, and fills in the capture. Make, in this file, shows the whole of it.
package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/app/driver"
	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
	"github.com/dyetrace/dyetrace/engine/internal/model/live"
	"github.com/dyetrace/dyetrace/engine/internal/model/scripted"
	"github.com/dyetrace/dyetrace/engine/internal/server/stub"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
	"github.com/dyetrace/dyetrace/engine/result"
)

// DummyKey is the API key that every app gets.
const DummyKey = "dyetrace-dummy-key"

// The default deadlines of a run.
const (
	scriptedTimeout = 2 * time.Minute
	liveTimeout     = 10 * time.Minute
)

// Agent is an agent that is ready to run. All its runs share it.
type Agent struct {
	Declared  *study.Agent
	Recipe    *recipe.Recipe
	Installed *install.Installed
	Sandboxes *sandbox.Opener
	// Through has the gateways, in the order of the capture's Hops. All agents share the Pool.
	Through []*Gateway
	Pool    *Pool
	// Forwarder is nil unless the model is live. All agents share the Budget.
	Forwarder *live.Forwarder
	Budget    *live.Budget
}

// Make runs a scenario on an agent, and fills in a capture that has the scenario's design.
// The error, which is also the capture's Failure, says why the run broke off.
func Make(parent context.Context, agent Agent, scenario *study.Scenario, c *capture.Capture) (err error) {
	translators, err := agent.Pool.borrow(parent, agent, c.Hops)
	defer func() {
		for i, process := range translators {
			if err != nil {
				c.Translators()[i].Output = process.lastOutput()
			}
			process.giveBack(err == nil)
		}
	}()
	if err != nil {
		c.Failure = failureOf(err, c, "", "")
		return err
	}
	return play(parent, agent, scenario, c, translators)
}

// play is Make once the gateways before the model are ready.
func play(parent context.Context, agent Agent, scenario *study.Scenario, c *capture.Capture, translators []*sharedProcess) error {
	timeout := cmp.Or(scenario.Timeout, scriptedTimeout)
	if agent.Forwarder != nil {
		timeout = cmp.Or(scenario.Timeout, liveTimeout)
	}
	errDeadline := fmt.Errorf("the app did not finish within %s", timeout)
	timed, stop := context.WithTimeoutCause(parent, timeout, errDeadline)
	defer stop()
	// Any part of the run can end it, by calling abort with the cause.
	ctx, abort := context.WithCancelCause(timed)
	defer abort(nil)

	recorder := capture.NewRecorder(c, abort)
	router := &router{ctx: ctx, abort: abort, agent: agent, recorder: recorder}
	stubs := make([]*stub.Stub, len(c.Servers))
	for i, server := range c.Servers {
		if stubs[i] = stub.New(ctx, server, recorder); agent.Recipe.Settings.Live {
			stubs[i].OnUnrecorded = func() { router.unrecorded.Store(true) }
		}
	}
	app := newApp(ctx, agent, scenario, c.Workspaces, stubs, router, &output{abort: abort, conversation: driver.NewIDWatcher(agent.Recipe.Conversation)})
	player := scripted.New(app, agent.Recipe, &c.Design, stubs, recorder)
	router.player = player
	app.models, app.bridges = translate(router, translators, c.Translators()), &bridges{ctx: ctx, abort: abort, sandboxes: agent.Sandboxes, recorder: recorder}

	err := app.bridges.open(agent.Through, c.Hops, stubs)
	switch {
	case err != nil:
		abort(err)
	case agent.Forwarder != nil:
		err = player.PlayUser(ctx)
	default:
		err = player.Play(ctx)
	}
	steered := app.close()
	err = cmp.Or(steered, rootCause(err, context.Cause(ctx), errDeadline, stubs))
	app.bridges.drain()
	abort(nil)
	app.bridges.close()
	router.busy.Wait()
	recorder.Finish()

	printed := cmp.Or(app.output.screen, app.output.tail.String())
	if agent.Forwarder != nil {
		// A provider's failure explains whatever the app did next, but not a spent budget.
		if failure := router.providerFailure(c); failure != nil && !errors.Is(err, live.ErrSpent) {
			err = failure
		}
		printed = agent.Forwarder.Redact(printed)
		redact(c, agent.Forwarder)
	}
	app.describe(&c.Run)
	c.Run.Seconds, c.Output = hundredths(recorder.Now()), cmp.Or(app.output.screen, excerpt.End(printed, keptOutput))
	if err != nil {
		c.Failure = failureOf(err, c, recorder.Stamp("").Step, printed)
		c.Failure.Message += router.diagnosis(c) + app.diagnosis(c)
	}
	return err
}

// rootCause chooses between the player's error and the cause of an abort, either of which may be nil.
func rootCause(played, aborted, deadline error, stubs []*stub.Stub) error {
	failure, isTyped := errors.AsType[*result.Failure](played)
	switch isGateways := isTyped && failure.Kind == result.GatewayFailed; {
	case isGateways:
		return played
	case played == nil && errors.Is(aborted, deadline):
		return nil // the script was finished, and the deadline passed while the app was being stopped
	case aborted != nil && !errors.Is(played, aborted):
		return aborted
	case aborted == nil && played != nil:
		// An app that was told to wait for a server exits if it cannot connect.
		for _, s := range stubs {
			played = cmp.Or(s.Unreached(), played)
		}
	}
	return played
}

func hundredths(duration time.Duration) float64 { return math.Round(duration.Seconds()*100) / 100 }
