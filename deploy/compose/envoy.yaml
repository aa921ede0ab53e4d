# The balancer. It holds each source address to one healthy gateway; the name "gateway" resolves to all of them.
# idle_timeout is longer than a gateway remembers that a port receives, so the next client on that port must show it anew.
static_resources:
  listeners:
    - name: coap
      address: {socket_address: {protocol: UDP, address: 0.0.0.0, port_value: 5683}}
      udp_listener_config: {downstream_socket_config: {max_rx_datagram_size: 20000}}
      listener_filters:
        - name: envoy.filters.udp_listener.udp_proxy
          typed_config:
            "@type": type.googleapis.com/envoy.extensions.filters.udp.udp_proxy.v3.UdpProxyConfig
            stat_prefix: coap
            hash_policies: [{source_ip: true}]
            idle_timeout: 900s
            matcher:
              on_no_match:
                action:
                  name: route
                  typed_config:
                    "@type": type.googleapis.com/envoy.extensions.filters.udp.udp_proxy.v3.Route
                    cluster: coap

    - name: coaps
      address: {socket_address: {protocol: UDP, address: 0.0.0.0, port_value: 5684}}
      udp_listener_config: {downstream_socket_config: {max_rx_datagram_size: 20000}}
      listener_filters:
        - name: envoy.filters.udp_listener.udp_proxy
          typed_config:
            "@type": type.googleapis.com/envoy.extensions.filters.udp.udp_proxy.v3.UdpProxyConfig
            stat_prefix: coaps
            hash_policies: [{source_ip: true}]
            idle_timeout: 900s
            matcher:
              on_no_match:
                action:
                  name: route
                  typed_config:
                    "@type": type.googleapis.com/envoy.extensions.filters.udp.udp_proxy.v3.Route
                    cluster: coaps

    - name: http
      address: {socket_address: {address: 0.0.0.0, port_value: 8080}}
      filter_chains:
        - filters:
            - name: envoy.filters.network.tcp_proxy
              typed_config:
                "@type": type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
                stat_prefix: http
                cluster: http

  clusters:
    - name: coap
      type: STRICT_DNS
      dns_lookup_family: V4_ONLY
      lb_policy: MAGLEV
      circuit_breakers: &clients {thresholds: [{max_connections: 27000}]}
      health_checks: &health
        - http_health_check: {path: /health}
          interval: 2s
          no_traffic_interval: 2s
          timeout: 2s
          unhealthy_threshold: 2
          healthy_threshold: 2
      load_assignment:
        cluster_name: coap
        endpoints:
          - lb_endpoints:
              - endpoint:
                  address: {socket_address: {address: gateway, port_value: 5683}}
                  health_check_config: {port_value: 8080}

    - name: coaps
      type: STRICT_DNS
      dns_lookup_family: V4_ONLY
      lb_policy: MAGLEV
      circuit_breakers: *clients
      health_checks: *health
      load_assignment:
        cluster_name: coaps
        endpoints:
          - lb_endpoints:
              - endpoint:
                  address: {socket_address: {address: gateway, port_value: 5684}}
                  health_check_config: {port_value: 8080}

    - name: http
      type: STRICT_DNS
      dns_lookup_family: V4_ONLY
      lb_policy: ROUND_ROBIN
      health_checks: *health
      load_assignment:
        cluster_name: http
        endpoints:
          - lb_endpoints:
              - endpoint:
                  address: {socket_address: {address: gateway, port_value: 8080}}
