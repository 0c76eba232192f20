package run

import (
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
	"github.com/dyetrace/dyetrace/engine/internal/app/terminal"
	"github.com/dyetrace/dyetrace/engine/internal/model/scripted"
	"github.com/dyetrace/dyetrace/engine/internal/server/stub"
)

// seatPerson gives a process a terminal, with a person at it as its driver.
func (a *app) seatPerson(p *process, start *recipe.Start) (streams sandbox.Streams, err error) {
	p.person, streams, err = terminal.New(start, a.agent.Recipe.Settings.Wait, terminal.Surroundings{
		Recorder: a.router.recorder, Working: p.box.Working, Wire: a.wire, Fail: a.router.abort,
	})
	p.driver = p.person
	return streams, err
}

// wire sums up the traffic for the person.
func (a *app) wire() terminal.Wire {
	rt := a.router
	wire := terminal.Wire{Requests: int(rt.asked.Load()), Asking: rt.asking.Load() > 0, Calling: rt.calling.Load(), Started: true}
	for _, s := range a.stubs {
		state, _ := s.State()
		calls := slices.DeleteFunc(slices.Clone(state.Received), func(r stub.Received) bool { return r.Method != "tools/call" })
		wire.Calls += len(calls)
		wire.Serving = wire.Serving || slices.ContainsFunc(calls, func(r stub.Received) bool { return r.Open })
		wire.Starting = wire.Starting || state.Starting()
		wire.Started = wire.Started && state.Ready > 0 && !state.MorePages
	}
	return wire
}

// Intend implements scripted.App.
func (a *app) Intend(intent scripted.Intent) error {
	p := a.process
	if p == nil || p.person == nil {
		return nil
	}
	chosen := terminal.Intent{Refuse: intent.Refuse}
	if intent.Form != nil {
		launch := p.launch
		launch.Form = intent.Form
		start, err := a.agent.Recipe.Start(launch)
		if err != nil {
			return err
		}
		chosen.Fill = start.Terminal.Form.Yes
	}
	p.person.Intend(chosen)
	return nil
}
