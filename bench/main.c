#include "app/options/program.h"
#include "app/report/json.h"
#include "app/run/benchmark.h"
#include "bench/peer.h"

/* Times the frames again with a depth prepass, and keeps the faster way. */
static bool try_prepass(Benchmark *benchmark, Player *player, Peer *peer, FrameTimes *best,
                        tw_error *error) {
    FrameTimes times;
    peer->prepass = true;
    if (!benchmark_run(benchmark, player, &peer->drawer, BENCHMARK_WARM_UP_FRAMES, &times, error))
        return false;
    peer->prepass = times.median < best->median;
    if (peer->prepass) *best = times;
    return true;
}

static json_t *describe_peer(const Peer *peer) {
    return json_put(api_describe(peer->api), "prepass", json_boolean(peer->prepass));
}

static ExitStatus run(bool timed, const Options *options, tw_error *error) {
    const bool always = options->prepass == PREPASS_ON,
               both_ways = options->prepass == PREPASS_BEST && timed;
    RunRequest request = options->run;
    request.needs_model = true;
    if (timed && !request.frames) request.frames = BENCHMARK_DEFAULT_FRAMES;
    Benchmark benchmark;
    Player player = {0};
    Peer peer = {0};
    FrameTimes times;
    bool done = benchmark_open(&benchmark, &options->files, &request, error) &&
                (timed || options->files.output ||
                 TW_FAIL(error, TW_ERROR_INVALID, "render needs -o FILE")) &&
                player_open(&player, &request, &console_warnings, error) &&
                peer_open(&peer, &player, always || both_ways, error);
    peer.prepass = always;
    done = done &&
           benchmark_run(&benchmark, &player, &peer.drawer, timed ? BENCHMARK_WARM_UP_FRAMES : 0,
                         &times, error) &&
           (!both_ways || try_prepass(&benchmark, &player, &peer, &times, error)) &&
           (!timed || benchmark_print(&benchmark, &times, describe_peer(&peer), error)) &&
           recording_commit(&benchmark.recording, error);
    peer_close(&peer);
    player_close(&player);
    benchmark_close(&benchmark);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}

static ExitStatus render(const Options *options, tw_error *error) {
    return run(false, options, error);
}

static ExitStatus bench(const Options *options, tw_error *error) {
    return run(true, options, error);
}

int main(int argc, char **argv) {
    enum { GROUPS = OPTIONS_FRAMES | OPTIONS_PEER };
    static const Command commands[] = {
        {"render", "[SCENE] -o FILE [OPTIONS]", "Render to PNG", {GROUPS, 1}, 0, render},
        {"bench", "[SCENE] [OPTIONS]", "Time frames", {GROUPS, 1}, 0, bench},
    };
    static const Program program = {api_program_name, api_program_summary, commands,
                                    sizeof commands / sizeof *commands};
    return program_main(&program, argc, argv);
}
