import fc from "fast-check";

/** Most pods should break few controls, so that each control decides some verdicts alone. */
const rarely = (arbitrary, usual = undefined) =>
  fc.oneof({ weight: 11, arbitrary: fc.constant(usual) }, { weight: 1, arbitrary });
const oneOf = fc.constantFrom;
const some = (...values) => fc.uniqueArray(oneOf(...values), { minLength: 1, maxLength: 2 });

const PROFILE = oneOf({ type: "Unconfined" }, { type: "RuntimeDefault" }, { type: "Localhost", localhostProfile: "p" });
const SELINUX = oneOf(
  ...["", "container_t", "container_init_t", "container_kvm_t", "container_engine_t", "spc_t"].map((type) => ({
    type,
  })),
  { user: "system_u" },
  { role: "system_r", level: "s0" },
  { level: "s0" },
);
const CAPABILITIES =
  "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT NET_RAW SYS_ADMIN CAP_CHOWN chown ALL";
const IPV4_SYSCTLS =
  "ip_local_port_range ip_unprivileged_port_start ping_group_range tcp_syncookies ip_local_reserved_ports tcp_fin_timeout tcp_keepalive_intvl tcp_keepalive_probes tcp_keepalive_time tcp_rmem tcp_wmem tcp_notsent_lowat";
const SYSCTLS = [
  "kernel.shm_rmid_forced",
  "kernel/shm_rmid_forced",
  "net.core.somaxconn",
  ...IPV4_SYSCTLS.split(" ").map((name) => `net.ipv4.${name}`),
];
const VOLUME = oneOf(
  { hostPath: { path: "/tmp/x" } },
  { hostPath: { path: "/etc" } },
  { nfs: { server: "nfs", path: "/" } },
  { gitRepo: { repository: "r" } },
  { fc: { wwids: ["w"] } },
  { emptyDir: {} },
  { configMap: { name: "c" } },
  { secret: { secretName: "s" } },
  { csi: { driver: "d" } },
  { persistentVolumeClaim: { claimName: "c" } },
  { projected: { sources: [] } },
  { downwardAPI: {} },
  {},
);
const HANDLER = fc
  .tuple(oneOf("httpGet", "tcpSocket"), oneOf("", "127.0.0.1", "db"))
  .map(([action, host]) => ({ [action]: { port: 80, host } }));

const inherited = {
  runAsUser: rarely(oneOf(0, 1000)),
  seLinuxOptions: rarely(SELINUX),
  appArmorProfile: rarely(PROFILE),
};

const container = (name, port) =>
  fc.record({
    name: fc.constant(name),
    image: fc.constant("nginx"),
    ports: rarely(oneOf(0, port).map((hostPort) => [{ containerPort: port, hostPort }])),
    ...(name === "init" ? {} : { livenessProbe: rarely(HANDLER), lifecycle: rarely(fc.record({ preStop: HANDLER })) }),
    securityContext: rarely(fc.constant(undefined), true).chain((isSet) =>
      isSet ? CONTAINER_CONTEXT : fc.constant(undefined),
    ),
  });

const CONTAINER_CONTEXT = fc
  .record({
    ...inherited,
    privileged: rarely(fc.boolean()),
    allowPrivilegeEscalation: rarely(oneOf(true, undefined), false),
    runAsNonRoot: rarely(fc.boolean()),
    seccompProfile: rarely(PROFILE),
    procMount: rarely(oneOf("Default", "Unmasked")),
    capabilities: fc.record({
      drop: rarely(oneOf(["all"], ["NET_RAW"], undefined), ["ALL"]),
      add: rarely(some(...CAPABILITIES.split(" "))),
    }),
  })
  .map((context) => (context.privileged ? { ...context, allowPrivilegeEscalation: undefined } : context));

const LINUX_POD = fc
  .record({
    metadata: fc.record({
      annotations: rarely(
        oneOf(
          { "container.apparmor.security.beta.kubernetes.io/main": "unconfined" },
          { "container.apparmor.security.beta.kubernetes.io/main": "runtime/default" },
          { "container.seccomp.security.alpha.kubernetes.io/main": "unconfined" },
        ),
      ),
    }),
    spec: fc.record({
      hostNetwork: rarely(fc.boolean()),
      hostPID: rarely(fc.boolean()),
      hostIPC: rarely(fc.boolean()),
      securityContext: fc.record({
        ...inherited,
        runAsNonRoot: rarely(oneOf(false, undefined), true),
        seccompProfile: rarely(fc.option(PROFILE, { nil: undefined, freq: 2 }), { type: "RuntimeDefault" }),
        sysctls: rarely(some(...SYSCTLS).map((names) => names.map((name) => ({ name, value: "1" })))),
      }),
      volumes: fc.array(VOLUME, { maxLength: 1 }).map((sources) => sources.map((source) => ({ name: "v", ...source }))),
      initContainers: rarely(fc.tuple(container("init", 81))),
      containers: fc.oneof(fc.tuple(container("main", 80)), fc.tuple(container("main", 80), container("side", 82))),
    }),
  })
  // The server takes an unmasked /proc only in a user namespace.
  .map((pod) => (JSON.stringify(pod).includes("Unmasked") ? { ...pod, spec: { ...pod.spec, hostUsers: false } } : pod));

const WINDOWS_POD = fc.tuple(fc.boolean(), oneOf(true, undefined)).map(([hostProcess, runAsNonRoot]) => ({
  metadata: {},
  spec: {
    os: { name: "windows" },
    hostNetwork: hostProcess,
    securityContext: { runAsNonRoot, windowsOptions: { hostProcess } },
    containers: [{ name: "main", image: "iis" }],
  },
}));

export function randomPods(seed, numRuns) {
  const pods = fc.oneof({ weight: 12, arbitrary: LINUX_POD }, { weight: 1, arbitrary: WINDOWS_POD });
  return JSON.parse(JSON.stringify(fc.sample(pods, { seed, numRuns, unbiased: true })));
}
