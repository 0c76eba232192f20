package run

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/app/driver"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
	"github.com/dyetrace/dyetrace/engine/internal/app/terminal"
	"github.com/dyetrace/dyetrace/engine/internal/model/scripted"
	"github.com/dyetrace/dyetrace/engine/internal/run/proxy"
	"github.com/dyetrace/dyetrace/engine/internal/server/stub"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
	"github.com/dyetrace/dyetrace/engine/result"
)

// app is the app under test. It starts the app's processes, one after another, in one home.
type app struct {
	tenant
	ctx   context.Context
	agent Agent
	// bridges lead to the stubs, and models is where the app's HTTPS requests go.
	bridges    *bridges
	models     http.Handler
	stubs      []*stub.Stub
	furnishing furnishing
	router     *router
	output     *output
	// more says that the script has turns that could go to a running process.
	more bool
	// port is that of the MCP servers. It stays the same between starts, since apps keep tokens by a server's URL.
	port int

	// process is nil between starts.
	process   *process
	isolation string
	cpu       time.Duration
}

// process is one start of the app.
type process struct {
	box    *sandbox.Box
	driver driver.Driver
	// person is the driver in the terminal, and else nil.
	person *terminal.Person
	launch recipe.Launch
	// exit is set once exited is closed.
	exited chan struct{}
	exit   sandbox.Exit
}

func newApp(ctx context.Context, agent Agent, scenario *study.Scenario, workspaces []*workspace.Workspace, stubs []*stub.Stub, router *router, output *output) *app {
	return &app{
		ctx: ctx, agent: agent, stubs: stubs, router: router, output: output,
		furnishing: furnishing{workspaces, agent.Recipe.Workspace.Places, router.recorder},
		tenant:     tenant{recipe: agent.Recipe, installed: agent.Installed, sandboxes: agent.Sandboxes, sealed: !agent.Declared.MayUseFiles && !scenario.MayUseFiles},
		more: slices.ContainsFunc(scenario.Script, func(step script.Step) bool {
			return step.Verb == script.Say || step.Verb == script.Pick || step.Verb == script.Invoke || step.Interrupt
		}),
	}
}

// Begin implements scripted.App. The turn goes to the running process if that can take it, and else to a new one.
func (a *app) Begin(turn scripted.Turn) (ended <-chan error, restarted bool, err error) {
	if a.process != nil && a.process.person != nil {
		a.router.calling.Store(false) // the turn before may have ended at a call
	}
	if turn.Verb == script.Compact {
		a.process.person.Compact()
		return a.process.turnEnd(), false, nil
	}
	if a.process != nil && turn.Verb.ByUser() && turn.Verb != script.Resume {
		launch := a.process.launch
		launch.Prompt, launch.Pick, launch.Mention, launch.Invoke = turn.Text, turn.Pick, turn.Mention, turn.Invoke
		next, err := a.agent.Recipe.Start(launch)
		if err != nil {
			return nil, false, err
		}
		if a.process.driver.Say(next) {
			return a.process.turnEnd(), false, nil
		}
	}
	a.quit()
	if resumes := turn.Verb != script.Prompt && turn.Verb != script.Login; resumes && a.agent.Recipe.Conversation != "" && a.output.conversation.ID() == "" {
		return nil, false, errors.New("the app printed no conversation id, so it cannot be resumed")
	}
	if err := a.start(turn); err != nil {
		return nil, false, err
	}
	return a.process.turnEnd(), true, nil
}

// Interrupt implements scripted.App.
func (a *app) Interrupt() {
	if a.process.person != nil {
		a.process.person.Interrupt()
	} else if text := a.agent.Recipe.Interrupt.Stdin; text == "" || !a.process.driver.Say(&recipe.Start{Stdin: text}) {
		a.process.box.Interrupt()
	}
}

// Folder implements scripted.App.
func (a *app) Folder() string { return string(a.scratch) }

// Working implements scripted.App.
func (a *app) Working() bool {
	return a.process != nil && a.process.box.Working() || a.bridges.working()
}

// turnEnd gives nil when the turn is over, or why the app failed.
func (p *process) turnEnd() <-chan error {
	ended := make(chan error, 1)
	go func() {
		var failure error
		select {
		case <-p.driver.TurnEnds():
		case <-p.exited:
			if p.exit.Problem != "" {
				failure = &crash{p.exit.Problem, p.launch.Login != ""}
			}
		}
		ended <- failure
	}()
	return ended
}

// start makes a sandbox, writes the app's config for that sandbox's addresses, and starts the app in it.
func (a *app) start(turn scripted.Turn) error {
	authority, err := proxy.SharedAuthority()
	if err != nil {
		return err
	}
	if a.scratch == "" {
		if err := a.makeScratch(authority.PEM); err != nil {
			return err
		}
		if err := a.furnishing.write(a.scratch, a.agent.Recipe.Title); err != nil {
			return err
		}
	}
	box, err := a.openBox(turn)
	if err != nil {
		return err
	}
	p := &process{box: box, launch: a.launch(turn, box), exited: make(chan struct{})}
	command, streams, err := a.configure(p)
	if err != nil {
		box.Discard()
		return err
	}
	for _, s := range a.stubs {
		s.Restarted()
	}
	a.process = p
	go a.serve(p, authority)
	return box.Start(command, streams)
}

func (a *app) openBox(turn scripted.Turn) (*sandbox.Box, error) {
	if err := a.chooseView(); err != nil {
		return nil, err
	}
	a.view.layout.MCPPort = a.port
	if turn.Verb == script.Login { // the browser comes back to a port of the app's choice
		a.view.layout.OwnPortsFrom = sandbox.UnprivilegedPorts
	} else if a.agent.Recipe.OwnServer {
		a.view.layout.OwnPortsFrom = sandbox.EphemeralPorts
	}
	box, err := a.agent.Sandboxes.Open(a.view.layout)
	if err != nil {
		return nil, err
	}
	a.isolation, a.port = a.agent.Sandboxes.Isolation, box.MCP.Addr().(*net.TCPAddr).Port
	return box, nil
}

// launch is the recipe's input for a turn.
func (a *app) launch(turn scripted.Turn, box *sandbox.Box) recipe.Launch {
	launch := recipe.Launch{
		Prompt: turn.Text, Pick: turn.Pick, Invoke: turn.Invoke, Resume: turn.Verb != script.Prompt, More: a.more,
		Home: a.scratch.home(), CA: a.scratch.certificate(), Key: DummyKey, Conversation: a.output.conversation.ID(),
		Shared: a.seesParents(),
	}
	if turn.Verb == script.Login {
		launch.Login, launch.Prompt, launch.Resume, launch.More = turn.Text, "", false, false
	}
	address := box.MCP.Addr().String()
	for _, server := range a.bridges.nearest {
		launch.Servers = append(launch.Servers, server.connection(a.view.engine, address))
	}
	a.furnishing.addTo(&launch, a.view.engine, address)
	return launch
}

// configure writes the app's files, gives the process its driver, and says how to start it.
func (a *app) configure(p *process) (command sandbox.Command, streams sandbox.Streams, err error) {
	start, err := a.agent.Recipe.Start(p.launch)
	if err != nil {
		return command, streams, err
	}
	own := a.agent.Declared
	if err := errors.Join(a.scratch.write(start.Files, own.Files), a.scratch.writeProgram(a.agent.Recipe.Program, a.view.release)); err != nil {
		return command, streams, err
	}
	if p.launch.Login != "" {
		return a.configureLogin(p, start)
	}
	// The agent's arguments are options, so they go before the recipe's "--".
	at := slices.Index(start.Args, "--")
	if at < 0 {
		at = len(start.Args)
	}
	args := slices.Concat(start.Args[:at], own.Args, start.Args[at:])
	if own.Terminal {
		command = a.command(p, args, terminal.Env, start.Env, own.Env)
		command.Terminal = true
		streams, err = a.seatPerson(p, start)
		return command, streams, err
	}
	command = a.command(p, args, start.Env, own.Env)
	p.driver, streams, err = driver.New(start, a.output, a.router.calling.Load)
	return command, streams, err
}

// configureLogin gives the app's login command a terminal and a browser. The agent's own arguments are not for that command.
func (a *app) configureLogin(p *process, start *recipe.Start) (command sandbox.Command, streams sandbox.Streams, err error) {
	browser, err := a.scratch.writeBrowser(a.view.engine)
	if err != nil {
		return command, streams, err
	}
	p.driver, streams, err = driver.NewOnTerminal(a.output)
	return a.command(p, start.Args, map[string]string{"BROWSER": browser}, start.Env, a.agent.Declared.Env), streams, err
}

func (a *app) command(p *process, args []string, env ...map[string]string) sandbox.Command {
	if a.agent.Forwarder != nil {
		// A live model's script can fetch in OpenCode 2's code mode. The proxy refuses that, in either scheme.
		env = append(env, map[string]string{"HTTP_PROXY": "http://" + p.box.Proxy.Addr().String()})
	}
	return a.commandIn(p.box, args, env...)
}

// serve answers a process's connections until it has ended.
func (a *app) serve(p *process, authority *proxy.Authority) {
	intercepting := proxy.Serve(p.box.Proxy, authority, a.models, a.router.handshake)
	mcp := serveHTTP(p.box.MCP, a.furnishing.serveHooks(a.bridges.handler))
	p.exit = p.box.Wait()
	p.driver.Close()
	intercepting.Close()
	mcp.Close()
	close(p.exited)
}

// quitTimeout is how long an app gets to save its conversation before it is resumed.
const quitTimeout = 10 * time.Second

// quit lets the current process end as it would for a user.
func (a *app) quit() {
	if a.process == nil {
		return
	}
	a.process.driver.Leave()
	select {
	case <-a.process.exited:
	case <-a.ctx.Done():
	case <-time.After(quitTimeout):
	}
	a.kill()
}

func (a *app) kill() {
	if a.process == nil {
		return
	}
	if a.process.person != nil {
		a.output.screen = a.process.person.Screen()
	}
	a.process.box.Stop()
	<-a.process.exited
	a.cpu += a.process.exit.CPU
	a.process = nil
}

// close leaves no process and no file behind. It fails if a file that could steer the app has come to lie above it.
func (a *app) close() error {
	a.kill()
	return a.moveOut()
}

// describe notes how the app was confined, and what it cost.
func (a *app) describe(facts *result.Facts) {
	facts.Isolation, facts.CPUSeconds = a.isolation, hundredths(a.cpu)
	switch {
	case a.isolation == "": // the app was never started
	case a.view.layout.Sealed:
		facts.Visible = result.Sealed
	case a.isolation == sandbox.Namespaces:
		facts.Visible = result.UsersFiles
	default:
		facts.Visible, facts.MachineConfig = result.Everything, strings.Join(presentConfig(a.agent.Recipe), ", ")
	}
}
