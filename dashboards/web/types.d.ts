/* The shapes of the API's answers (docs/api.md) and of the page's own data, for tsc alone. */

type Content = Node | string | false | 0 | null | undefined | Content[];
type Attributes = Record<string, string | number | boolean | ((event: any) => unknown)>;
type Query = Record<string, string | number | false>;

interface Address { path: string[]; query: Record<string, string> }

interface Column<Item> {
    title: Content;
    cell: (item: Item, index: number) => Content;
    style?: string;
    hint?: string;
    /** What it sorts by, if that is not the first figure of the cell. */
    value?: (item: Item) => number | null;
    sorter?: Sorter;
}

interface Sorter { id: string; way: string | false; click: () => void }

interface TableOptions<Item> {
    classOf?: (item: Item) => string;
    isFolded?: boolean;
    regroup?: (sorted: Item[]) => Item[];
}

interface Place { top: number; open: string[]; anchor?: {selector: string; share: number} }

/** A ranking of contexts that the report holds whole. */
interface ShortList { id: string; target: string; rows: Row[]; title: Content; figures: Column<Row>[] }

/** Gives one row of a list, or nothing past its end. */
type ListReader = (page: RunPage, query: Record<string, string>, index: number) =>
    Promise<{target: string; row: Named}>;

interface Neighbours { previous?: string; next?: string; list?: string; trouble?: string }

/** Where the run page gets its data: the API, or report.html itself. */
interface Source {
    embedded?: Embedded;
    run(run: string): Promise<Status | null>;
    report(run: string | number, detail: "glance" | "totals" | "page"): Promise<Report>;
    contexts(run: string, query: Query): Promise<{total: number; rows: Row[]; nearest?: string[]}>;
    context(run: string, place: string[], query: Query): Promise<ContextDetail>;
}

interface Embedded {
    report: Report;
    fingerprint: string | null;
    contexts: {row: Row; hunks: string | null; is_cut: boolean}[];
    lists_cut_at: number | null;
}

interface RunPage { visit: Visit; id: string; status: Status | null; totals: Report }

/* Runs and reports */

interface Status {
    id: number;
    state: string;
    message: string | null;
    title: string | null;
    submitter: string | null;
    series: string | null;
    interrupted: boolean;
    waiting?: string;
    created_unix_ms: number;
    started_unix_ms: number | null;
    ended_unix_ms: number | null;
    shards_done: number;
    shards_total: number;
    progress?: {work_done_ms: number; work_total_ms: number; left_ms: number | null; waiting: string | null};
}

interface ListedRun { status: Status; brief?: Report }

interface Report {
    bench?: { threshold_percent: number; benchmarks: Benchmark[] };
    verdict: string;
    title: string;
    failed: boolean;
    partial: object | null;
    notices: Record<string, string[]>;
    jits: Jit[];
    targets: Target[];
    throughput?: {rounds: number; collections: Timed[]};
}

interface Benchmark {
    benchmark: string;
    target: string;
    status: string;
    reason: string | null;
    processor: string | null;
    ratio: number | null;
    ratio_low: number | null;
    ratio_high: number | null;
    base_ns: number | null;
    diff_ns: number | null;
    base_allocated: number | null;
    diff_allocated: number | null;
    allocation_change: number | null;
    rounds: number;
    samples: { base_ns: number; diff_ns: number }[];
    changed_methods: number;
    methods: (Row & { hunks: string | null })[];
}

interface Timed {
    target: string;
    collection: string;
    measured: number;
    costs: {metric: string; percent: number; noise_percent: number; verdict: string}[];
    worst_by_cost: Costly[];
    worst_by_memory: Costly[];
}

interface Costly extends Named { metric: string; base: number; diff: number }

interface Jit {
    target: string;
    side: string;
    label: string;
    engine: string;
    file: string;
    version: string | null;
    digest: string;
    options: string[];
    forced_options: string[];
    arguments: string[];
}

interface Totals {
    name: string;
    verdict: string;
    contexts: {total: number; compared: number; with_diffs: number};
    statuses: Record<string, number>;
    metrics: Measure[];
}

interface Target extends Totals {
    collections: Totals[];
    remarks: string[];
    problems: Problem[];
    distributions: Distribution[];
    patterns: {
        common: Group[];
        remainder: Group;
        unexplained_regressions: Record<string, {contexts: number; worst: Row[]}>;
    };
    top: {metric: string; improvements: TopChanges; regressions: TopChanges}[];
    worth_timing: Row[];
    groups: Record<string, {largest: Group[]}>;
    builds: {new: LoneCode; removed: LoneCode; text: string} | null;
}

interface LoneCode {
    methods: number;
    assemblies: {file: string; bytes: number}[];
    largest: Row[];
}

interface Measure {
    metric: string;
    estimated: boolean;
    unsure?: number;
    all: Statistics | null;
    diffs: Statistics | null;
    minopts?: Statistics | null;
    fullopts?: Statistics | null;
}

interface Statistics {
    base: number;
    diff: number;
    delta: number;
    down: {contexts: number};
    up: {contexts: number};
    sum_percent: number | null;
    geomean_percent: number | null;
    median_percent: number | null;
}

interface Distribution {
    metric: string;
    estimated: boolean;
    unit: "percent" | "amount";
    edges: number[];
    down: number[];
    up: number[];
    unchanged: number;
}

interface Group {
    name?: string;
    pattern?: string;
    example?: {row: Row; text: string | null};
    contexts: number;
    methods: number;
    wholly_explained: number;
    metrics: {metric: string; estimated: boolean; delta: number; geomean_percent: number}[];
}

interface TopChanges { by_amount: Row[]; by_percent: Row[] }
interface Problem { side: string; outcome: string; note: string; contexts: number; example: Row }

/* Contexts */

interface Named { collection: string; context: string; method: string | null; tier: string | null }

interface Row extends Named {
    target?: string;
    status: string;
    pattern: string | null;
    base: RowSide;
    diff: RowSide;
    unsure?: string[];
}

interface RowSide {
    outcome: string;
    note: string | null;
    figures: Record<string, number>;
    estimated: string[];
}

interface ContextDetail {
    row: Row;
    hunks: string | null;
    is_cut?: boolean;
    elsewhere: Row[];
    commands: {base: string; diff: string} | null;
}

interface DiffLine { number: number; text: string }
interface LinePair { base: DiffLine | null; diff: DiffLine | null; areAlike?: boolean }
interface DiffBlock { kind: "same" | "change" | "gap"; pairs: LinePair[] }

interface Join {
    targets: string[];
    metric: string;
    counts: Record<string, number>;
    methods: Joined[];
}

interface Joined { kind: string; method: string; tier: string; targets: (JoinHalf | null)[] }

interface JoinHalf {
    collection: string;
    context: string;
    status: string;
    base: number | null;
    diff: number | null;
    estimated: boolean;
    unsure?: boolean;
}

/* History */

interface SeriesHistory { nights: Night[]; metrics: string[]; trends: Trend[]; nearest?: string[] }

interface Night {
    run: number;
    run_is_kept: boolean;
    time_ms: number;
    jit: string;
    options: string | null;
    jit_version: string | null;
}

interface Trend extends Named {
    target: string;
    metric: string;
    estimated: boolean;
    points: TrendPoint[];
}

interface TrendPoint {
    run: number;
    base: number;
    diff: number;
    percent: number | null;
    level: number;
    flagged: boolean;
    follows_gap: boolean;
}

/* The farm */

interface Task { label: string; run: number; start_unix_ms: number }
interface Span extends Task { worker: string; outcome: string; reason?: string; elapsed_ms: number }

interface Outage { start_unix_ms: number; elapsed_ms: number }
interface Timeline { total: number; steps: Step[]; attempts: Span[]; outages: Outage[] }

interface Step {
    shard: number;
    target: string;
    collection: string;
    file: string | null;
    step: string;
    worker: string | null;
    start_unix_ms: number;
    elapsed_ms: number;
}

interface Work {
    done: number;
    failed: number;
    busy_ms: number;
    cache_hits: number;
    cache_misses: number;
    fetched_bytes: number;
}

interface FarmWorker extends Work {
    name: string;
    host: string;
    state: string;
    trouble: string | null;
    reason: string | null;
    task: Task | null;
    heard_unix_ms: number;
    joined_unix_ms: number;
}

interface Farm {
    workers: FarmWorker[];
    attempts: Span[];
    queued: number;
    outages: Outage[];
    record: Partial<Work & {lost: number; reissued: number; since_unix_ms: number}>;
}

/* As much of Chart.js as the page uses */

interface Datum { x: unknown; y: unknown; tip: string | string[]; href: string | false }

interface Point { x: number; y: number }

interface ChartConfig {
    type: string;
    data: {labels?: string[]; datasets: {label?: string; data: Datum[]; [style: string]: unknown}[]};
    options: object;
}

declare class Chart {
    static instances: Record<string, Chart>;
    static defaults: {color: string; font: object};
    constructor(canvas: HTMLCanvasElement, config: ChartConfig);
    static getChart(canvas: HTMLCanvasElement): Chart;
    canvas: HTMLCanvasElement;
    scales: Record<string, {min: number; max: number; getValueForPixel(pixel: number): number}>;
    destroy(): void;
}
